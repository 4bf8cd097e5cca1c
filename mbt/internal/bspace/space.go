package bspace

import (
	"fmt"
	"slices"
	"sync"

	"github.com/odds/odds/internal/b"
	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A machineSpace is the [spec.Space] of a B machine.
//
// The tester wants one next state for each event. So a call that can end in several ways goes through
// states of its own: one that awaits its Return, if it is an input with results, and one from which
// the hidden action choose picks among the ways that look alike.
type machineSpace struct {
	model      *spec.Definition
	operations []machineOperation
	choose     *spec.Action
	actions    int // how many it gave the model
	starts     []string

	mutex     sync.Mutex // guards the rest
	instance  *eval.Instance
	claims    map[string]*eval.Claim
	thinnings map[int]*eval.Thinning // by strength
}

type machineOperation struct {
	*model.Operation
	action *spec.Action
	reply  *spec.Action // for an input with results
}

// shown lists the symbols whose values are in the event of its action.
func (op machineOperation) shown(kind event.Kind) []*model.Symbol {
	if kind == event.Input {
		return op.Parameters
	}
	return slices.Concat(op.Parameters, op.Results)
}

func (m *machineSpace) start() error {
	err := m.instance.Initial(func(state []byte) bool {
		m.starts = append(m.starts, machineState{bytes: state}.key())
		return true
	})
	if err == nil && m.instance.Undefined != nil {
		return m.instance.Undefined
	}
	slices.Sort(m.starts)
	m.starts = slices.Compact(m.starts)
	return err
}

func (m *machineSpace) Initial() []string { return m.starts }

func (m *machineSpace) State(key string) spec.State { return m.parse(key) }

func (m *machineSpace) Describe(key string) string {
	s := m.parse(key)
	text := State{m, s.bytes}.String()
	if s.stage != atRest {
		op := m.operations[s.operation]
		text += " during " + eventOf(op.action, op.Parameters, s.values).String()
	}
	return text
}

// Verify refuses what the methods of a Model can add only to one in Go.
func (m *machineSpace) Verify() error {
	if len(m.model.Actions) != m.actions || m.model.Otherwise != nil {
		return fmt.Errorf("its actions are the operations of %s, and Go can add none", show.Escape(m.instance.Files[0].Path))
	}
	return m.model.VerifyLabels()
}

func (m *machineSpace) Variables() (variables []label.Variable) {
	for _, variable := range m.instance.Variables {
		variables = append(variables, label.Variable{Name: variable.Name, Kind: b.KindOf(variable.Type)})
	}
	return variables
}

func (m *machineSpace) Condition(text string) (func(key string) bool, error) {
	claim, err := m.claim(text)
	return func(key string) bool { return m.holds(claim, m.parse(key).bytes) }, err
}

func (m *machineSpace) Assumptions() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.instance.Assumptions()
}

func (m *machineSpace) claim(text string) (*eval.Claim, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.claims[text] == nil {
		predicate, err := m.instance.Predicate(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", show.Escape(text), err)
		}
		m.claims[text] = m.instance.Claim(predicate.Conjuncts())
	}
	return m.claims[text], nil
}

func (m *machineSpace) holds(claim *eval.Claim, state []byte) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	broken, err := claim.Broken(state)
	m.check(err)
	return broken == nil
}

func (m *machineSpace) read(state []byte) []eval.Binding {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.instance.Read(state)
}

// check raises an error as a mistake in the model.
func (m *machineSpace) check(err error) {
	if err != nil {
		panic(spec.Fault{Err: fmt.Errorf("model %s: %w", m.model.Name, err)})
	}
}
