package mbt

import (
	"reflect"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// Return is the output that carries the result of a [Call], or the results of an operation in B.
const Return = spec.Return

// resultName is the parameter of [Return] that has what a call gives.
const resultName = "result"

// A Call is an input that the system answers with one reply. The call and its reply are a single
// change of the state, so the state need not record that a reply is due.
//
// Each use of Do, Returns or Reply adds a reply, and the system may give any that is enabled. The
// functions of a reply get an event with the call's parameters, and then its own.
type Call[S any] struct {
	model *Model[S]
	input Action[S]
}

// Call adds a call, which has no reply yet.
func (m *Model[S]) Call(name string, params ...Param) Call[S] {
	input := m.Input(name, params...)
	input.action.IsCall = true
	return Call[S]{m, input}
}

// When lets the tester make the call only where guard is true.
func (c Call[S]) When(guard func(s S, e Event) bool) Call[S] {
	c.input.When(guard)
	return c
}

// Weight is [Action.Weight] for the call.
func (c Call[S]) Weight(weight float64) Call[S] {
	c.input.Weight(weight)
	return c
}

// Combine is [Action.Combine] for the call.
func (c Call[S]) Combine(strength int, rows ...Args) Call[S] {
	c.input.Combine(strength, rows...)
	return c
}

// Do adds the reply [Return] with no result, which changes the state.
func (c Call[S]) Do(effect func(s *S, e Event)) Action[S] {
	return c.Returns(func(S, Event) any { return nil }).Do(effect)
}

// Returns adds the reply [Return], whose parameter "result" is what the function gives for the state
// before the call. That is a [Value] of any type but [ID], or nil for no result.
func (c Call[S]) Returns(result func(s S, e Event) any) Action[S] {
	return c.Reply(Return, Param{spec.Param{
		Name: resultName, Domain: spec.ComputedDomain, Structured: true, Result: true, StateType: reflect.TypeFor[S](),
		Compute: func(state reflect.Value, call Event) []Value {
			value := event.ValueOf(result(*spec.StateAs[S](state), call))
			if value == event.Null {
				value = Value{}
			}
			return []Value{value}
		},
	}})
}

// Reply adds a reply that is an output of its own name and parameters.
func (c Call[S]) Reply(name string, params ...Param) Action[S] {
	reply := c.model.Output(name, params...)
	reply.action.Call = c.input.action
	return reply
}

// Returned is the reply [Return], for an adapter. Several results make one, which is a list.
func Returned(results ...any) []Event {
	var result Value
	if len(results) == 1 {
		result = event.ValueOf(results[0])
	} else if len(results) > 1 {
		result = event.ValueOf(results)
	}
	if result == event.Null {
		result = Value{}
	}
	return Reply(Return, event.Given(Args{{Name: resultName, Value: result}})...)
}
