package liveness_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/mbt/liveness"
)

func TestResults(t *testing.T) {
	for _, c := range []struct {
		name     string
		system   explorer.System
		through  liveness.Abstraction
		property string
		want     []string
	}{
		{"a trap", door, hide(), "G F shut", []string{"[open, jam] and then [push] for ever", "no run that begins [open, jam] satisfies"}},
		{"a response", door, hide(), `G (open => F ("shut" | jam))`, []string{"holds on every run", "holds within fairness"}},
		{"bad luck", door, hide(), "F jam", []string{"[open, shut] for ever", "holds within fairness"}},
		{"never happens", door, hide(), "F oil", []string{"no run satisfies it", `"oil", which never happens`}},
		{"no alphabet", door.lts, hide("opn"), "G !jamm", []string{"holds on every run", "did you mean open?", "did you mean jam?"}},
		{"renamed", door, liveness.Abstraction{Rename: map[string]string{"shut": "move", "push": "move"}}, "G F move", []string{"holds on every run"}},
		{"an end", system("0 a 0; 0 b 1"), hide(), "G F a", []string{"[b] and then [(end)] for ever", "begins [b] satisfies", "some runs end"}},
		{"wholly hidden", door, hide("jam", "push"), "G F open", []string{"begins [open, (end)] satisfies", "every further action is hidden"}},
		{"lingering", system("0 tick 0; 0 a 0"), hide("tick"), "G F a", []string{"[(end)] for ever", "holds within fairness", "need not"}},
		// No prefix tells that the system is in state 1.
		{"a set of states", system("0 a 1; 0 a 2; 1 t 1; 2 t 2; 2 b 0"), hide(), "G F b", []string{"holds within fairness"}},
		{"a set of hidden states", system("0 a 1; 0 a 2; 1 t 1; 2 t 2; 2 b 0"), hide("t"), "G F b", []string{"holds within fairness\n"}},
		{"parameters", system("0 put(n=1) 0; 0 put(n=2) 1; 0 get 0; 1 put(n=1) 1"), hide(), "G F get", []string{"begins [put(n=2)] satisfies"}},
		{"not closed", system("0 a 0; 0 b 0; 0 t 1; 1 b 1"), hide("t"), "G F a", []string{"but that does not carry over", "after [t] it allows [a]"}},
		{"an escape sequence", system("0 a 0; 0 \x1b[2J 1"), hide(), "G a", []string{`["\x1b[2J"]`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, err := explore(t, c.system, c.through).Check(t.Context(), c.property)
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range c.want {
				if !strings.Contains(r.String(), want) {
					t.Errorf("%q is missing from\n%v", want, r)
				}
			}
		})
	}
}

// After x the abstraction allows both b and c, and the system only one. After
// that one they agree, which is enough. Random systems are too small to show this.
func TestClosureMayComeLate(t *testing.T) {
	s := system("0 x 2; 0 t 1; 1 x 3; 2 b 4; 3 c 4; 4 a 2; 4 t 5; 5 a 3")
	if witness, closed := explore(t, s, hide("t")).Closed(); !closed {
		t.Errorf("got the witness %v", witness)
	}
}

func TestPrecedence(t *testing.T) {
	anything := explore(t, system("0 a 0; 0 b 0; 0 c 0; 0 F 0; 0 Go 0; 0 é 0"), hide())
	for _, c := range [][3]string{ // a text, what it means, and what it does not
		{"F a | b", "F (a | b)", "(F a) | b"},
		{"G a => b", "G (a => b)", "(G a) => b"},
		{"!a & b", "(!a) & b", "!(a & b)"},
		{"a | b && c", "a | (b & c)", "(a | b) & c"},
		{"a <=> b || c", "a <=> (b | c)", "(a <=> b) | c"},
		{"a => b <=> c", "a => (b <=> c)", "(a => b) <=> c"},
		{"a => b => c", "a => (b => c)", "(a => b) => c"},
		{"a | b U c", "(a | b) U c", "a | (b U c)"},
		{"X a U b", "(X a) U b", "X (a U b)"},
		{"a => F b", "a => (F b)", "F (a => b)"},
		{"!F a", "G !a", "F !a"},
		{`F "F" | Go | é // comment` + "\n", `F ("F" | "Go" | "é")`, `F "F"`},
	} {
		for i, want := range []bool{true, false} {
			r, err := anything.Check(t.Context(), fmt.Sprintf("(%s) <=> (%s)", c[0], c[1+i]))
			if err != nil || r.OnEveryRun != want {
				t.Errorf("got %v, %v", r, err)
			}
		}
	}
}

func TestBadProperties(t *testing.T) {
	b := explore(t, door, liveness.Abstraction{Hide: []string{"push"}, Rename: map[string]string{"jam": "stick"}})
	for property, want := range map[string]string{
		"":                         "ends too soon",
		"G (open":                  "ends too soon",
		"G F shot":                 `column 5: the model has no action "shot"; did you mean shut?`,
		"F push":                   `hides "push"`,
		"F jam":                    `renames "jam" to "stick"`,
		"GF open":                  "spaces between operators",
		"F<=3 open":                "no bounds",
		"F open(n=1)":              "without its parameters",
		`F "open(n=1)"`:            "without its parameters",
		`F "(end)"`:                "without its parameters",
		`F "open`:                  "never closed",
		`F "\q"`:                   "escape",
		"open -> shut":             "write =>",
		"open U shut U open":       "add parentheses",
		"F open & F shut":          "two ways",
		"G F open => G F shut":     "two ways",
		"!F open & shut":           "two ways",
		"P=? [ F open ]":           `unexpected "="`,
		"F \xff":                   "unexpected",
		strings.Repeat("(", 4096):  "ends too soon",
		strings.Repeat("X ", 3000): "too long",
	} {
		_, err := b.Check(t.Context(), property)
		wantError(t, err, want)
	}
}

func TestBadAbstractions(t *testing.T) {
	for want, a := range map[string]liveness.Abstraction{
		"did you mean open?":      hide("opne"),
		"did you mean shut?":      {Rename: map[string]string{"shot": "x"}},
		"both hides and renames":  {Hide: []string{"jam"}, Rename: map[string]string{"jam": "x"}},
		`renames "jam" to ""`:     {Rename: map[string]string{"jam": ""}},
		"empty or has parameters": hide("open(n=1)"),
	} {
		_, err := liveness.Explore(t.Context(), door, liveness.Options{Abstraction: a})
		wantError(t, err, want)
	}
}

// expander is a System that starts from the empty state.
type expander func(state []byte, out *explorer.Successors)

func (expander) Initial(out *explorer.Successors) error {
	out.Add(nil, 1, 1)
	return nil
}

func (e expander) Expand(state []byte, out *explorer.Successors) error {
	e(state, out)
	return nil
}

func TestRefusedSystems(t *testing.T) {
	// The 12th action from the end is a: 2^12 sets of states.
	guess := system("0 a 0; 0 b 0; 0 a 1")
	for state := 1; state < 12; state++ {
		guess.arrows = append(guess.arrows, arrow{state, "a", state + 1}, arrow{state, "b", state + 1})
	}
	for want, s := range map[string]explorer.System{
		"needs the whole model, and the limit on states": expander(func(state []byte, out *explorer.Successors) {
			out.Action("grow")
			out.Add(append(slices.Clone(state), 0), 1, 1)
		}),
		"needs named actions":        expander(func(_ []byte, out *explorer.Successors) { out.Add([]byte{1}, 1, 1) }),
		"whole model: out of bounds": expander(func(_ []byte, out *explorer.Successors) { out.Refuse(big.NewRat(1, 1), errors.New("out of bounds")) }),
		"non-determinism needs more": guess,
	} {
		_, err := liveness.Explore(t.Context(), s, liveness.Options{MaxStates: 1000})
		wantError(t, err, want)
	}
}

func TestLimitsOnProperties(t *testing.T) {
	b, err := liveness.Explore(t.Context(), system("0 a 0; 0 b 0"), liveness.Options{MaxStates: 1000})
	if err != nil {
		t.Fatal(err)
	}
	_, err = b.Check(t.Context(), "G (a => "+strings.Repeat("X ", 12)+"b)")
	wantError(t, err, "needs more than 1000 states")
	_, err = b.Monitor(t.Context(), strings.Repeat("F ", 70)+"a")
	wantError(t, err, "more than 64")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := b.Check(ctx, "G F a"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancellation", err)
	}
}
