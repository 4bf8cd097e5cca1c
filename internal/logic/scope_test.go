package logic_test

import (
	"math/rand/v2"
	"testing"

	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/label"
)

// Kleene's values, as numbers for which "and" is min, "or" is max and "not" is negation.
const no, unknown, yes = -1, 0, 1

// kleene returns a random formula and its value, where n is 1 and ok and x are out of scope.
func kleene(random *rand.Rand, depth int) (string, int) {
	if depth == 0 {
		atoms := []struct {
			text  string
			value int
		}{
			{`n=1`, yes}, {`n>1`, no}, {`ok`, unknown}, {`x<1`, unknown}, {`P>0 [ F n=1 ]`, yes}, {`P>0 [ F ok ]`, no},
			{`x < P=? [ F true ]`, unknown}, {`(ok ? 1 : P=? [ F true ]) > 0`, unknown},
		}
		atom := atoms[random.IntN(len(atoms))]
		return "(" + atom.text + ")", atom.value
	}
	left, a := kleene(random, depth-1)
	right, b := kleene(random, random.IntN(depth))
	switch op := []string{"!", "?", "&", "|", "=>", "<=>", "=", "!="}[random.IntN(8)]; op {
	case "!":
		return "(!" + left + ")", -a
	case "?":
		last, c := kleene(random, 0)
		return "(" + left + " ? " + right + " : " + last + ")", map[int]int{yes: b, no: c, unknown: unknown}[a]
	default:
		return "(" + left + op + right + ")", map[string]int{"&": min(a, b), "|": max(a, b), "=>": max(-a, b), "<=>": a * b, "=": a * b, "!=": -a * b}[op]
	}
}

func TestKleeneLogic(t *testing.T) {
	random, model := rand.New(rand.NewPCG(4, 0)), only(map[string]label.Value{"n": integer(1)})
	for range 300 {
		formula, value := kleene(random, random.IntN(4))
		for text, want := range map[string]bool{
			"P>0 [ F " + formula + " ]":               value == yes,
			"P>0 [ X " + formula + " ]":               value == yes,
			"S>0 [ " + formula + " ]":                 value == yes,
			"filter(exists, " + formula + ")":         value == yes,
			"P>0 [ G " + formula + " ]":               value != no,
			"P>0 [ " + formula + " W false ]":         value != no,
			"P>0 [ G (" + formula + " & (F true)) ]":  value != no,
			"P>0 [ G (" + formula + " <=> (F n=2)) ]": value != yes,
			"P>0 [ F (" + formula + " => (F n=2)) ]":  value == no,
			"filter(forall, " + formula + ")":         value != no,
		} {
			if got := model.answer(t, text, false).Verdict; got == logic.Undecided || (got == logic.Holds) != want {
				t.Fatalf("%s has verdict %d, want %v", text, got, want)
			}
		}
	}
}
