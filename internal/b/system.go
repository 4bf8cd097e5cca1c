package b

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/value"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// A system is a [target.Machine]. An action is named by its operation alone, which costs no text.
type system struct {
	target.ModelStates
	ctx      context.Context
	instance *eval.Instance
	labels   []string
	compiled map[string]*eval.Claim // by label
	thinning *eval.Thinning
	claims   []*claim
	reading  account  // for the labels of properties
	paying   *account // for the predicate in hand, or nil
	found    target.Findings
	err      error

	out  *explorer.Successors // during Initial and Expand
	made []int                // the operation of each action of the state last expanded
	add  eval.Visitor
}

var errStopped = errors.New("the exploration has stopped")

func (t *machineTarget) newSystem(ctx context.Context, view target.View) *system {
	s := &system{ctx: ctx, instance: eval.New(t.machine), reading: overtime, compiled: map[string]*eval.Claim{}}
	s.labels = slices.DeleteFunc(t.names.UsualLabels(), func(name string) bool { return name == label.Init || name == label.Unexplored })
	s.instance.MaxSteps = cmp.Or(t.Loaded.Limits.Steps, program.DefaultSteps)
	s.instance.Interrupt = s.interrupt
	if view.Thin {
		s.thinning = &eval.Thinning{Strength: 2}
	}
	for _, name := range view.Claims {
		s.claims = append(s.claims, &claim{Claim: s.compile(name), account: headStart})
	}
	s.found.Broken, s.found.Undecided = make([]*target.Finding, len(s.claims)), make([]*target.Finding, len(s.claims))
	s.add = func(operation int, next []byte) bool {
		s.made = append(s.made, operation)
		s.out.Action(t.machine.Operations[operation].Name)
		s.out.Add(next, 1, 1)
		return !s.out.Stopped()
	}
	return s
}

// compile takes a label, which the job has checked.
func (s *system) compile(name string) *eval.Claim {
	if s.compiled[name] != nil {
		return s.compiled[name]
	}
	parts := s.instance.Invariant
	if number, found := strings.CutPrefix(name, assertionLabel); found {
		i, _ := strconv.Atoi(number)
		parts = s.instance.Assertions[i].Conjuncts()
	} else if name != invariantLabel {
		predicate, err := s.instance.Predicate(name)
		parts, s.err = nil, cmp.Or(s.err, err)
		if err == nil {
			parts = predicate.Conjuncts()
		}
	}
	s.compiled[name] = s.instance.Claim(parts)
	return s.compiled[name]
}

func (s *system) Initial(out *explorer.Successors) error {
	s.out = out
	defer func() { s.out = nil }()
	err := s.instance.Initial(func(state []byte) bool {
		out.Action("") // or a state that comes twice would have the probability 2
		out.Add(state, 1, 1)
		return !out.Stopped()
	})
	return cmp.Or(err, s.noteUndefined(nil))
}

func (s *system) Expand(state []byte, out *explorer.Successors) error {
	s.out, s.made = out, s.made[:0]
	defer func() { s.out = nil }()
	for i := range s.claims {
		s.judge(i, state)
	}
	err := s.instance.Moves(state, s.thinning, s.add)
	if _, isLimit := errors.AsType[*eval.Error](err); isLimit && s.claims != nil {
		out.Action("")
		out.Refuse(big.NewRat(1, 1), err) // what is already false stays so
		return nil
	} else if err != nil {
		return err
	}
	if len(s.made) == 0 {
		out.Add(state, 1, 1)
		if s.found.Deadlock == nil && !out.Stopped() {
			s.found.Deadlock = &target.Finding{State: bytes.Clone(state), Cause: "no operation is enabled"}
		}
	}
	return s.noteUndefined(state)
}

// noteUndefined makes a finding of what the instance has just met. Any other job would miss moves, so for those it is an error.
func (s *system) noteUndefined(state []byte) error {
	switch undefined := s.instance.Undefined; {
	case undefined == nil:
	case s.claims == nil:
		return fmt.Errorf("%w; odds check with no property shows a way there", undefined)
	case s.found.Undefined == nil:
		s.found.Undefined = &target.Finding{State: bytes.Clone(state), Cause: undefined.Error()}
	}
	return nil
}

func (s *system) Findings() target.Findings { return s.found }
func (s *system) Thinned() bool             { return len(s.instance.Thinned()) > 0 }

// eachMove goes through the moves of a state again, in the order of its actions.
func (s *system) eachMove(state []byte, visit eval.Visitor) {
	err := s.instance.Moves(state, s.thinning, visit)
	if s.claims == nil {
		s.err = cmp.Or(s.err, err)
	}
}

func (s *system) Call(state []byte, action int) (call target.Call, found bool) {
	s.eachMove(state, func(int, []byte) bool {
		if action == 0 {
			made := s.instance.Call()
			call, found = target.Call{Operation: made.Name, Params: arguments(made.Arguments), Results: arguments(made.Outputs), Text: made.String()}, true
		}
		action--
		return !found
	})
	return call, found
}

func arguments(bindings []eval.Binding) (list target.Arguments) {
	for _, b := range bindings {
		list = append(list, target.Argument{Name: b.Name, Value: []byte(b.Type.JSON(b.Value))})
	}
	return list
}

func (s *system) ExplainAction(state []byte, action int) []string {
	if call, found := s.Call(state, action); found {
		return []string{call.Text}
	}
	return nil
}

func (s *system) Explain(from, to []byte) []string {
	const few = 3
	calls := []string{}
	s.eachMove(from, func(_ int, next []byte) bool {
		if bytes.Equal(next, to) {
			calls = append(calls, s.instance.Call().String())
		}
		return len(calls) < few
	})
	return calls
}

func (s *system) Describe(state []byte) string { return "(" + eval.Join(s.instance.Read(state)) + ")" }

func (s *system) Changes(from, to []byte) string {
	before := s.instance.Read(from)
	var changed []string
	for i, now := range s.instance.Read(to) {
		if now.Value != before[i].Value && !bytes.Equal(value.Encode(nil, now.Value), value.Encode(nil, before[i].Value)) {
			changed = append(changed, now.String())
		}
	}
	return strings.Join(changed, ", ")
}

func (s *system) Labels() []string { return s.labels }

func (s *system) Holds(name string, state []byte) bool {
	if name == label.Deadlock {
		enabled := false
		s.eachMove(state, func(int, []byte) bool {
			enabled = true
			return false
		})
		return !enabled
	}
	if name == label.Init || name == label.End || name == label.Panicked || name == label.Unexplored {
		return false
	}
	broken, err := s.read(name, state)
	if eval.IsUndefined(err) && slices.Contains(s.labels, name) {
		return false // a definition may be meant for use under a guard
	}
	s.err = cmp.Or(s.err, err)
	return broken == nil
}

// KindOf returns how a property sees a variable. What is neither an integer nor a boolean is its text.
func KindOf(t *model.Type) label.Kind {
	switch {
	case t.Is(model.Integer):
		return label.Int
	case t.Is(model.Boolean):
		return label.Bool
	}
	return label.String
}

// ValueOf returns what a variable holds, as KindOf says.
func ValueOf(bindings []eval.Binding, name string) label.Value {
	i := slices.IndexFunc(bindings, func(b eval.Binding) bool { return b.Name == name })
	if i < 0 {
		return label.Value{}
	}
	b := bindings[i]
	v := label.Value{Kind: KindOf(b.Type)}
	switch {
	case v.Kind == label.Int:
		v.Number = new(big.Rat).SetInt(b.Value.Big())
	case v.Kind == label.Bool:
		v.Bool = b.Value.Big().Sign() > 0
	case b.Type.Is(model.String):
		v.Text = b.Value.Text()
	default:
		v.Text = b.Type.Format(b.Value)
	}
	return v
}

func (s *system) Value(name string, state []byte) label.Value {
	return ValueOf(s.instance.Read(state), name)
}

// Variables gives them no kind, since an integer may be too large for another tool.
func (s *system) Variables() (variables []label.Variable) {
	for _, symbol := range s.instance.Distinguishing() {
		variables = append(variables, label.Variable{Name: symbol.Name})
	}
	return variables
}

func (s *system) Spread(states [][]byte) map[string]int {
	return target.CountValues(s, s.Variables(), states)
}

func (s *system) Notes() (notes []string) {
	if count, barren := s.instance.Valuations(); barren > 0 {
		notes = append(notes, fmt.Sprintf("PROPERTIES have %d solutions, and INITIALISATION gives no state for %d of them", count, barren))
	} else if count > 1 {
		notes = append(notes, fmt.Sprintf("PROPERTIES have %d solutions, and each has states of its own", count))
	}
	if s.Thinned() {
		const note = "%s can be called in more than %d ways, so the calls come from a covering array; other calls may give shorter scenarios"
		notes = append(notes, fmt.Sprintf(note, strings.Join(s.instance.Thinned(), ", "), eval.MostCalls))
	}
	return notes
}

func (s *system) Assumptions() []string                     { return s.instance.Assumptions() }
func (s *system) Err() error                                { return s.err }
func (s *system) InitialStates(graph *explorer.Graph) []int { return target.FirstStates(graph) }
func (s *system) Reads(_, _ []string) []byte                { return nil }
func (s *system) StateReward(string, []byte) *big.Rat       { return new(big.Rat) }
