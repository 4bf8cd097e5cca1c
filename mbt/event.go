package mbt

import (
	"encoding/json"

	"github.com/odds/odds/mbt/internal/event"
)

// An Event is an Action, which is a name, with Params, which give each of its parameters a value. In
// a model, a value that the system invented is an [ID]; an [Adapter] sees the value itself. Detail is
// an adapter's comment on a reply. It is shown, and never compared.
//
// Its methods read a parameter by its name:
//
//	Text, Int, Bool   one of that type
//	ID                one of [Fresh] or [Known], inside a model
//	Value             one of any type, and whether the event has it
//	Decode            as [Get], but it returns an error
//
// The first four panic if the parameter is missing or has another type. The tester turns that into
// an error. String writes the event as a call, such as put(key="a", n=2), or as a bare name.
type Event = event.Event

// Silence is the action of the event in which the system says nothing.
const Silence = event.Silence

// NewEvent returns an event of the action.
func NewEvent(action string, params ...Arg) Event { return event.New(action, params...) }

// Args are the values of an event's parameters. In JSON they are an object.
type Args = event.Args

// An Arg is the Name and the Value of one parameter.
type Arg = event.Arg

// With gives a parameter a value. It panics if that cannot be a [Value].
func With[T any](name string, value T) Arg { return event.With(name, value) }

// JSON is a text that [WithJSON] takes as it is.
type JSON = json.RawMessage

// WithJSON gives a parameter a value as [json.Marshal] writes it, and panics if that fails.
// An empty set needs a slice that is not nil.
func WithJSON(name string, value any) Arg { return event.WithJSON(name, value) }

// Get returns a parameter of any type, as [json.Unmarshal] reads it. It panics
// if the parameter is missing or does not fit T.
func Get[T any](e Event, name string) (value T) { return event.Get[T](e, name) }

// A Value is a boolean, an integer, a string, an ID or a structured value. Values compare with ==.
//
// A structured value is any other that [json.Marshal] can write in full, such as a float, a slice,
// a map, or a struct whose fields are exported. Two are equal if their JSON is, in any order of
// keys. A nil slice or map is an empty one, and an error is its message.
//
// String writes a value as Go would, and an ID as #1. In JSON an ID is {"$id":1}.
type Value = event.Value

// Scalar is the types whose values are not structured, and which an [Event] has a method to read.
type Scalar interface {
	~bool | ~string | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// An ID is an integer that stands, in a model, for a value that the system invented. Zero is none.
type ID = event.ID

// A Kind says who chooses an action.
type Kind = event.Kind

// The kinds of action.
const (
	Input  = event.Input
	Output = event.Output
	Hidden = event.Hidden
)

// A Step is an [Event] of a scenario or of a test, which it embeds. Its other fields are:
//
//	Kind      a scenario may leave it out; that of silence is [Output]
//	Allowed   the replies that the model allows, after an input or in place of an output; a run ignores them
//	Early     the input is sent while an output is due
//	Caller    the goroutine, from 1, that made the step among others; a scenario has none
type Step = event.Step

// A Scenario is a planned test: its Steps, and perhaps a Name.
//
// If it has only inputs, they are sent in order, whatever allowed replies come. Otherwise
// it is a path of the model, whose hidden steps may be left out. When the system goes
// another way, the tester then steers back to the step that it missed.
type Scenario = event.Scenario
