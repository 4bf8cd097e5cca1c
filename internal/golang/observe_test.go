package golang_test

import (
	"math/big"
	"strings"
	"testing"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

func loadObserved(t *testing.T, call string, labels ...string) *golang.Program {
	t.Helper()
	config := program.Config{Target: "testdata/observed", Call: call}
	for _, text := range labels {
		spec, err := label.ParseSpec(text)
		if err != nil {
			t.Fatal(err)
		}
		config.Labels = append(config.Labels, spec)
	}
	p, err := golang.Load(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// eventually returns the exact probability of reaching a state where holds does.
func eventually(t *testing.T, p *golang.Program, options target.View, holds func(*golang.System, []byte) bool) string {
	t.Helper()
	s, err := solve(t, p, options)
	if err != nil {
		t.Fatal(err)
	}
	goal := s.where(func(state []byte) bool { return holds(s.system, state) })
	value, err := s.chain.Until(t.Context(), 0, label.NewSet(s.Len()).Not(), goal, dtmc.Options{Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	return value.Exact.RatString()
}

func TestLabels(t *testing.T) {
	for call, wanted := range map[string]map[string]string{
		"Flash()":    {"flash": "1/2"},
		"Swap()":     {"left == right": "0", "left == 0": "1", "left == 1": "1", "in Swap: a == b": "0", "in Swap: a == 1": "1/2"},
		"Count(3)":   {"in Count: total == 3": "1/4", "in Count: total == 300": "1/4", "in Count: bonus == 2": "1/2", "in Count: bonus < i": "0", "result == 100": "1/4"},
		"Captured()": {"in Captured: n == 2": "3/4", "in Captured: n == 4": "1/4"},
		"Descend(0)": {"in Descend: depth == 2": "1/4", "call Descend: depth == 3": "1/8", "return Descend": "1"},
		"Shadowed()": {"in Shadowed: x == 2": "1/2"},
		"Generic()":  {"in pick: tries == 3": "1/4", "call pick": "1"},
		"Merging()": {
			"call push": "1/4", "call push: v < 0": "1/8", "return push: result == 1": "1/4", "return push: result == 2": "0",
			"call (*sync.Mutex).Lock": "1/4", "call rand.IntN: n == 4": "1", "len(stack) == 1 && stack[0] == 0": "1/8",
		},
		"Panics()": {"panic": "3/4", "panic error": "1/2", "panic runtime.Error": "1/4", "panic string": "1/4"},
		"Jitter()": {"in Jitter: delay >= 750*time.Millisecond": "1/4"},
	} {
		t.Run(call, func(t *testing.T) {
			t.Parallel()
			var specs []string
			for spec := range wanted {
				specs = append(specs, "l"+strings.Repeat("x", len(specs))+"="+spec)
			}
			p := loadObserved(t, call, specs...)
			var all []string
			for _, spec := range specs {
				name, _, _ := strings.Cut(spec, "=")
				all = append(all, name)
			}
			for _, spec := range specs {
				name, text, _ := strings.Cut(spec, "=")
				holds := func(s *golang.System, state []byte) bool { return s.Holds(name, state) }
				alone, together := eventually(t, p, target.View{Labels: []string{name}}, holds), eventually(t, p, target.View{Labels: all}, holds)
				if alone != wanted[text] || together != alone {
					t.Errorf("%s holds with probability %s, and %s beside the others; want %s", text, alone, together, wanted[text])
				}
			}
		})
	}
}

func TestWatchedVariables(t *testing.T) {
	for _, test := range []struct {
		call, variable string
		atLeast        int64
		want           string
	}{
		{"Count(3)", "Count.bonus", 1, "3/4"},
		{"Swap()", "left", 1, "1"},
		{"ReadsLate()", "ReadsLate.n", 10, "1"},
		{"Jitter()", "Jitter.delay", 900_000_000, "1/10"},
		{"rand.Uint32()", "result", 3 << 30, "1/4"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			t.Parallel()
			cut := big.NewRat(test.atLeast, 1)
			options := target.View{Watch: []label.Watch{{Name: test.variable, Cuts: []*big.Rat{cut}}}}
			got := eventually(t, loadObserved(t, test.call), options, func(s *golang.System, state []byte) bool {
				value := s.Value(test.variable, state)
				return value.Kind == label.Int && value.Number.Cmp(cut) >= 0
			})
			if got != test.want {
				t.Errorf("reaches %d with probability %s, want %s", test.atLeast, got, test.want)
			}
		})
	}
}

func TestLabelInTheSource(t *testing.T) {
	t.Parallel()
	got := eventually(t, loadObserved(t, "Annotated()"), target.View{Labels: []string{"again"}},
		func(s *golang.System, state []byte) bool { return s.Holds("again", state) })
	if got != "1/4" {
		t.Errorf("probability is %s, want 1/4", got)
	}
}

func TestSpecsMustBePure(t *testing.T) {
	t.Parallel()
	p := loadObserved(t, "Merging()", "draws=heads()", "writes=func() bool { left++; return true }()", "panics=stack[0] == 1", "blocks=size() > 0")
	for name, cause := range map[string]string{"draws": "random choice", "writes": "changes", "panics": "index out of range", "blocks": "does not return"} {
		if _, err := solve(t, p, target.View{Labels: []string{name}}); err == nil || !hasAll(err.Error(), []string{name, cause}) {
			t.Errorf("%s: error is %v, want one that says %q", name, err, cause)
		}
	}
}

func TestWitnessesReplay(t *testing.T) {
	t.Parallel()
	p := loadObserved(t, "Mixed()")
	s, err := solve(t, p, target.View{Witnesses: true})
	if err != nil {
		t.Fatal(err)
	}
	paths, replayed := map[int][][]byte{0: {s.bytes(0)}}, 0
	for state := range s.Len() { // breadth first, so each state has a path by its turn
		for _, target := range s.chain.Target[s.chain.RowStart[state]:s.chain.RowStart[state+1]] {
			if paths[int(target)] == nil {
				paths[int(target)] = append(append([][]byte{}, paths[state]...), s.bytes(int(target)))
			}
		}
		if !s.system.Holds(label.End, s.bytes(state)) {
			continue
		}
		draws, err := s.system.Tracer()(paths[state])
		if err != nil {
			t.Fatal(err)
		}
		var values []string
		for _, draw := range draws {
			values = append(values, draw.Value)
		}
		ending, err := p.Run(t.Context(), program.Execution{Draws: values})
		if want := s.system.Outcome(s.bytes(state)); err != nil || ending.Outcome != want {
			t.Errorf("draws %v give %q, %v; want %q", draws, ending.Outcome, err, want)
		}
		replayed++
	}
	if replayed != 3*2*2 {
		t.Errorf("replayed %d outcomes, want 12", replayed)
	}
}

func TestALoopThatIsCutNeverReturns(t *testing.T) {
	t.Parallel()
	s, err := solve(t, loadObserved(t, `func() { for { choice.Cost("price", 1) } }()`), target.View{Rewards: []string{"price"}, CutPayingLoops: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := s.outcomes(t); len(got) != 1 || got["never_returns"] != "1" {
		t.Errorf("outcomes are %v", got)
	}
}
