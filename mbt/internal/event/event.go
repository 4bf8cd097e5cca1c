package event

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
)

// Silence is the action of the event in which the system says nothing.
const Silence = "silence"

// An Event is an action with a value for each of its parameters. In a model, a
// value that the system invented is an [ID]; an [Adapter] sees the value itself.
//
// Its accessors panic if the parameter is missing or has another type. The tester
// turns that into an error.
type Event struct {
	Action string `json:"action"`
	Params Args   `json:"params"`
	// Detail is an adapter's comment on a reply. It is shown, and never compared.
	Detail string `json:"detail,omitempty"`
}

// Args are the values of an event's parameters. In JSON they are an object.
type Args []Arg

// An Arg is the value of one parameter.
type Arg struct {
	Name  string
	Value Value
}

// With gives a parameter a value. It panics if that cannot be a [Value].
func With[T any](name string, value T) Arg { return Arg{name, ValueOf(value)} }

// New returns an event of the action.
func New(action string, params ...Arg) Event { return Event{Action: action, Params: params} }

// Text returns a parameter that is a string.
func (e Event) Text(name string) string { return e.get(name, TextValue).text }

// Int returns a parameter that is an integer.
func (e Event) Int(name string) int { return int(e.get(name, IntValue).number) }

// Bool returns a parameter that is a boolean.
func (e Event) Bool(name string) bool { return e.get(name, BoolValue).number == 1 }

// ID returns a [Fresh] or [Known] parameter, inside a model.
func (e Event) ID(name string) ID { return ID(e.get(name, IDValue).number) }

// Value returns a parameter of any type, and reports whether the event has it.
func (e Event) Value(name string) (Value, bool) {
	for _, arg := range e.Params {
		if arg.Name == name {
			return arg.Value, true
		}
	}
	return Value{}, false
}

// A ParamError is the panic of an accessor.
type ParamError struct{ error }

func (e Event) get(name string, kind ValueKind) Value {
	value, ok := e.Value(name)
	if !ok {
		panic(ParamError{e.lacks(name)})
	}
	if value.kind != kind {
		panic(ParamError{fmt.Errorf("the parameter %s of %s is %s, not %s", name, e.Action, valueKindNames[value.kind], valueKindNames[kind])})
	}
	return value
}

func (e Event) lacks(name string) error {
	var names []string
	for _, arg := range e.Params {
		names = append(names, arg.Name)
	}
	return fmt.Errorf("%s has no parameter %q%s", e.Action, name, suggest.Hint(name, names))
}

// Given leaves out the result of a call that has none.
func Given(a Args) Args {
	absent := func(arg Arg) bool { return arg.Value.kind == NoValue }
	if !slices.ContainsFunc(a, absent) {
		return a
	}
	return slices.DeleteFunc(slices.Clone(a), absent)
}

// String writes the event as a call, such as put(key="a", n=2), or as a bare name.
func (e Event) String() string {
	e.Params = Given(e.Params)
	if len(e.Params) == 0 {
		return show.Printable(e.Action)
	}
	var b strings.Builder
	b.WriteString(show.Printable(e.Action))
	separator := "("
	for _, arg := range e.Params {
		b.WriteString(separator + show.Printable(arg.Name) + "=" + arg.Value.String())
		separator = ", "
	}
	return b.String() + ")"
}

// MarshalJSON writes an object, in the order of the parameters.
func (a Args) MarshalJSON() ([]byte, error) {
	data := []byte("{")
	for i, arg := range Given(a) {
		name, _ := json.Marshal(arg.Name)
		value, err := arg.Value.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if i > 0 {
			data = append(data, ',')
		}
		data = append(append(append(data, name...), ':'), value...)
	}
	return append(data, '}'), nil
}

// UnmarshalJSON reads an object. For none it also takes null, and the [] of languages in
// which an empty list and an empty map are one value.
func (a *Args) UnmarshalJSON(data []byte) error {
	*a = nil
	decoder := json.NewDecoder(bytes.NewReader(data))
	token, err := decoder.Token()
	if err != nil || token == nil || token == json.Delim('[') && !decoder.More() {
		return err
	}
	if token != json.Delim('{') {
		return errors.New(`"params" must be an object`)
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		arg := Arg{Name: fmt.Sprint(name)}
		if err := decoder.Decode(&arg.Value); err != nil {
			return err
		}
		*a = append(*a, arg)
	}
	return nil
}

// Get returns a parameter of any type, as [json.Unmarshal] reads it. Like [Event.Int], it panics
// if the parameter is missing or does not fit T.
func Get[T any](e Event, name string) (value T) {
	if err := e.Decode(name, &value); err != nil {
		panic(ParamError{err})
	}
	return value
}

// Decode is [Get] that returns an error.
func (e Event) Decode(name string, into any) error {
	value, ok := e.Value(name)
	if !ok {
		return e.lacks(name)
	}
	if err := value.decode(into); err != nil {
		return fmt.Errorf("the parameter %s of %s: %w", name, e.Action, err)
	}
	return nil
}

// WithJSON gives a parameter a value as [json.Marshal] writes it, and panics if that fails.
func WithJSON(name string, value any) Arg {
	arg := Arg{Name: name}
	data, err := json.Marshal(value)
	if err == nil {
		err = arg.Value.UnmarshalJSON(data)
	}
	if err != nil {
		panic(ParamError{fmt.Errorf("the parameter %s: %w", name, err)})
	}
	return arg
}
