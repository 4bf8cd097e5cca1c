package mbt

import (
	"testing"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/label"
)

// A coinSpace has no Go functions behind its actions. A coin lies on either side at the
// start, and "look" is answered by that side.
type coinSpace struct {
	look  *action
	sides map[string]*action
}

type coinState struct {
	coinSpace
	key string // the side, and a "?" while a reply is due
}

func (coinSpace) verify() error               { return nil }
func (coinSpace) initial() []string           { return []string{"heads", "tails"} }
func (c coinSpace) state(key string) state    { return coinState{c, key} }
func (coinSpace) describe(key string) string  { return key }
func (coinSpace) variables() []label.Variable { return nil }

func (s coinState) moves(int) ([]move, bool) {
	a, target := s.look, s.key+"?"
	if side := s.sides[s.key]; side != nil {
		a, target = side, side.name
	}
	return []move{{action: a, event: NewEvent(a.name), text: a.name, target: target, weight: 1}}, a != s.look
}

func (coinState) judge(*action, Event) (move, bool) { return move{}, false }
func (coinState) unexpected(Event) Rule             { return ruleAllowed }
func (coinState) heldIDs() []int                    { return nil }
func (coinState) holds(int) bool                    { return false }
func (coinState) variable(string) label.Value       { return label.Value{} }

func coinModel() *definition {
	look, heads, tails := &action{name: "look", kind: Input}, &action{name: "heads", kind: Output}, &action{name: "tails", kind: Output}
	space := coinSpace{look, map[string]*action{"heads?": heads, "tails?": tails}}
	return &definition{name: "coin", actions: []*action{look, heads, tails}, stateSpace: space}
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
		result, err := coinModel().execute(t.Context(), Options{Steps: 20}, []Adapter{system}, (*run).work)
		if err != nil || result.Verdict != c.want || result.Coverage.States != (Ratio{Covered: 2, Total: 4}) && c.want == Pass {
			t.Errorf("%v gives %v, %v", c.replies, result, err)
		}
	}
}

func TestScenariosStartFromEachInitialState(t *testing.T) {
	suite, err := coinModel().scenarios(t.Context(), scenario.Criterion{}, SuiteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if suite.Covered != 3 || len(suite.Scenarios) != 2 || len(suite.Scenarios[0].Steps[0].Allowed) != 2 {
		t.Errorf("got %+v", suite)
	}
}
