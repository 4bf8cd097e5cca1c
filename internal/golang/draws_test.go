package golang_test

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// An annotated function has its expectations in its comment, a line each:
//
//	want OUTCOME=FRACTION ...   with _ for a space in an outcome
//	states N                    at most that many
//	assume WORD ...             one assumption has these words; otherwise there is none
//	refuse WORD ...             the refusal has these words
type annotated struct {
	name   string
	expect map[string][]string
}

func annotatedFunctions(t *testing.T, dir string) (functions []annotated) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.IsExported() {
				expect := map[string][]string{}
				for line := range strings.Lines(fn.Doc.Text()) {
					if words := strings.Fields(line); len(words) > 0 {
						expect[words[0]] = words[1:]
					}
				}
				functions = append(functions, annotated{fn.Name.Name, expect})
			}
		}
	}
	return functions
}

// A solved chain is a system with all of its states.
type solved struct {
	*explorer.Graph
	system *golang.System
	chain  *dtmc.Chain
}

// solve explores a program, and returns the first refusal as an error.
func solve(t *testing.T, p *golang.Program, options target.View) (solved, error) {
	t.Helper()
	return target.Restarting(func() (solved, error) { return solveOnce(t, p, options) })
}

func solveOnce(t *testing.T, p *golang.Program, options target.View) (solved, error) {
	t.Helper()
	system, err := p.System(t.Context(), options)
	if err != nil {
		return solved{}, err
	}
	graph, err := explorer.Explore(t.Context(), system, explorer.Options{CheckRows: true, MaxStates: 100_000})
	if err != nil {
		return solved{}, err
	}
	chain, err := graph.Chain()
	if err != nil || graph.Stopped() != nil {
		t.Fatal(err, graph.Stopped())
	}
	if refusals := graph.Refusals(); len(refusals) > 0 {
		return solved{}, refusals[0].Cause
	}
	return solved{graph, system, chain}, nil
}

func (s solved) bytes(state int) []byte {
	saved, _ := s.State(state)
	return saved
}

func (s solved) where(holds func(state []byte) bool) *label.Set {
	set := label.NewSet(s.Len())
	for state := range s.Len() {
		if holds(s.bytes(state)) {
			set.Add(state)
		}
	}
	return set
}

// outcomes returns the exact probability of each outcome.
func (s solved) outcomes(t *testing.T) map[string]string {
	t.Helper()
	var names []string
	for state := range s.Len() {
		if name := s.system.Outcome(s.bytes(state)); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	values, _, err := s.chain.Absorption(t.Context(), 0, len(names), func(state int) int {
		return slices.Index(names, s.system.Outcome(s.bytes(state)))
	}, dtmc.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for i, value := range values {
		if value.Exact.Sign() > 0 {
			found[strings.ReplaceAll(names[i], " ", "_")] = value.Exact.RatString()
		}
	}
	return found
}

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func TestDrawsAndTime(t *testing.T) {
	t.Parallel()
	checkAnnotated(t, "testdata/draws", program.Limits{})
}

func TestLimitsAndMisuseAreRefused(t *testing.T) {
	t.Parallel()
	checkAnnotated(t, "testdata/hostile", program.Limits{Steps: 5_000_000, Depth: 1000, Allocation: 16 << 20, Width: 1000})
}

func checkAnnotated(t *testing.T, dir string, limits program.Limits) {
	t.Helper()
	functions := annotatedFunctions(t, dir)
	// One load serves them all, as in a sweep.
	call := "[]func() any{"
	for _, fn := range functions {
		call += fmt.Sprintf("func() any { return %s() },", fn.name)
	}
	which := func(i int) []program.Constant {
		return []program.Constant{{Name: "which", Value: constant.MakeInt64(int64(i))}}
	}
	p, err := golang.Load(t.Context(), program.Config{Target: dir, Call: call + "}[which]()", Constants: which(0), Limits: limits})
	if err != nil {
		t.Fatal(err)
	}
	for i, fn := range functions {
		t.Run(fn.name, func(t *testing.T) {
			if err := p.Bind(t.Context(), which(i)); err != nil {
				t.Fatal(err)
			}
			s, err := solve(t, p, target.View{ListResults: true})
			if words, refused := fn.expect["refuse"]; refused || err != nil {
				if !refused || err == nil || !hasAll(err.Error(), words) {
					t.Fatalf("refusal is %v, want one with %q", err, words)
				}
				return
			}
			fn.check(t, s)
		})
	}
}

func (fn annotated) check(t *testing.T, s solved) {
	t.Helper()
	want := map[string]string{}
	for _, pair := range fn.expect["want"] {
		outcome, fraction, _ := strings.Cut(pair, "=")
		want[outcome] = fraction
	}
	if got := s.outcomes(t); !maps.Equal(got, want) {
		t.Errorf("outcomes are %v, want %v", got, want)
	}
	if bound := fn.expect["states"]; bound != nil {
		if most, _ := strconv.Atoi(bound[0]); s.Len() > most {
			t.Errorf("%d states, want at most %d", s.Len(), most)
		}
	}
	assumed, words := strings.Join(s.system.Assumptions(), "\n"), fn.expect["assume"]
	if !hasAll(assumed, words) || words == nil && assumed != "" {
		t.Errorf("assumptions are %q, want %q", assumed, words)
	}
}
