package mbt

import (
	"testing"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/spec"
)

// A coinSpace has no Go functions behind its actions. A coin lies on either side at the
// start, and "look" is answered by that side.
type coinSpace struct {
	look  *spec.Action
	sides map[string]*spec.Action
}

type coinState struct {
	coinSpace
	key string // the side, and a "?" while a reply is due
}

func (coinSpace) Verify() error                 { return nil }
func (coinSpace) Initial() []string             { return []string{"heads", "tails"} }
func (c coinSpace) State(key string) spec.State { return coinState{c, key} }
func (coinSpace) Describe(key string) string    { return key }
func (coinSpace) Variables() []label.Variable   { return nil }

func (s coinState) Moves(int) ([]spec.Move, bool) {
	a, target := s.look, s.key+"?"
	if side := s.sides[s.key]; side != nil {
		a, target = side, side.Name
	}
	return []spec.Move{{Action: a, Event: NewEvent(a.Name), Text: a.Name, Target: target, Weight: 1}}, a != s.look
}

func (coinState) Judge(*spec.Action, Event) (spec.Move, bool) { return spec.Move{}, false }
func (coinState) Unexpected(Event) Rule                       { return spec.RuleAllowed }
func (coinState) HeldIDs() []int                              { return nil }
func (coinState) Holds(int) bool                              { return false }
func (coinState) Variable(string) label.Value                 { return label.Value{} }

func coinModel() *spec.Definition {
	look, heads, tails := &spec.Action{Name: "look", Kind: Input}, &spec.Action{Name: "heads", Kind: Output}, &spec.Action{Name: "tails", Kind: Output}
	space := coinSpace{look, map[string]*spec.Action{"heads?": heads, "tails?": tails}}
	return &spec.Definition{Name: "coin", Actions: []*spec.Action{look, heads, tails}, Space: space}
}

func TestASystemMayStartInAnyInitialState(t *testing.T) {
	for _, c := range []struct {
		replies []string // in turn
		want    Verdict
	}{{[]string{"heads"}, Pass}, {[]string{"tails"}, Pass}, {[]string{"heads", "tails"}, Fail}} {
		system := Func(func() func(Event) []Event {
			looks := 0
			return func(Event) []Event {
				looks++
				return Reply(c.replies[looks%len(c.replies)])
			}
		})
		result, err := execute(t.Context(), coinModel(), Options{Steps: 20}, []Adapter{system}, (*run).work)
		if err != nil || result.Verdict != c.want || result.Coverage.States != (Ratio{Covered: 2, Total: 4}) && c.want == Pass {
			t.Errorf("%v gives %v, %v", c.replies, result, err)
		}
	}
}

func TestScenariosStartFromEachInitialState(t *testing.T) {
	suite, err := (&Model[string]{*coinModel()}).Scenarios(t.Context(), scenario.Criterion{}, SuiteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if suite.Covered != 3 || len(suite.Scenarios) != 2 || len(suite.Scenarios[0].Steps[0].Allowed) != 2 {
		t.Errorf("got %+v", suite)
	}
}
