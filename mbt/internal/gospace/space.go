package gospace

import (
	"fmt"
	"math/big"
	"reflect"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/codec"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A goSpace is the [spec.Space] of a model in Go. A state is a pointer in a reflect.Value, and its
// moves come from running the Go functions of the actions.
type goSpace struct {
	model *spec.Definition
	start reflect.Value
	timed bool // a state may hold a Timer
}

// New returns the states of a model, from a pointer to the first.
func New(model *spec.Definition, start reflect.Value) spec.Space {
	return &goSpace{model: model, start: start, timed: codec.Holds(start.Type().Elem(), timerType)}
}

func (g *goSpace) stateType() reflect.Type { return g.start.Type().Elem() }

func (g *goSpace) Initial() []string {
	data, _ := g.encode(g.start)
	return []string{stateKey(event.Event{}, data)}
}

// stateKey joins the call that awaits its reply, if any, to the bytes of a value.
func stateKey(call event.Event, data string) string {
	key := codec.AppendText(make([]byte, 0, 32), call.Action)
	for _, arg := range call.Params {
		key = event.AppendValue(key, arg.Value)
	}
	return string(key) + data
}

// parse undoes stateKey.
func (g *goSpace) parse(key string) *goState {
	s := &goState{goSpace: g, key: key}
	var rest []byte
	s.call.Action, rest = codec.CutText([]byte(key))
	if s.call.Action != "" {
		s.awaited = g.model.Named(s.call.Action)
		for _, p := range s.awaited.Params {
			var value event.Value
			value, rest = event.CutValue(rest)
			s.call.Params = append(s.call.Params, event.Arg{Name: p.Name, Value: value})
		}
	}
	s.data = key[len(key)-len(rest):]
	s.value = g.decode(s.data)
	return s
}

func (g *goSpace) State(key string) spec.State {
	s := g.parse(key)
	_, s.ids = g.encode(s.value)
	return s
}

func (g *goSpace) Describe(key string) string {
	s := g.parse(key)
	text := show.Printable(codec.Format(s.value.Elem()))
	if s.awaited != nil {
		text += " during " + s.call.String()
	}
	return text
}

func (g *goSpace) encode(value reflect.Value) (string, []int) {
	data, marks, err := codec.Encode(value.Elem(), event.IDType)
	if err != nil {
		panic(spec.Fault{Err: fmt.Errorf("model %s: a state cannot be saved: %w", show.Printable(g.model.Name), err)})
	}
	var ids []int
	for _, id := range marks {
		ids = append(ids, int(id))
	}
	return string(data), ids
}

func (g *goSpace) decode(data string) reflect.Value { return codec.Decode(g.stateType(), []byte(data)) }

func (g *goSpace) faultf(state, format string, arguments ...any) {
	panic(spec.Fault{Err: fmt.Errorf("model %s: %s, in the state %s", show.Printable(g.model.Name), fmt.Sprintf(format, arguments...), g.Describe(state))})
}

// recoverFault, when deferred, turns a panic of the model's functions into a Fault.
func (g *goSpace) recoverFault(state string, what *string) {
	switch cause := recover().(type) {
	case nil:
	case spec.Fault:
		panic(cause)
	default:
		g.faultf(state, "%s panics%s: %v", *what, spec.PanicSite(), cause)
	}
}

func (g *goSpace) Variables() []label.Variable {
	t := g.stateType()
	if kind := variableKind(t); kind != label.Absent {
		return []label.Variable{{Name: "state", Kind: kind}}
	}
	var variables []label.Variable
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); variableKind(field.Type) != label.Absent && field.Name != "_" {
			v := label.Variable{Name: field.Name, Kind: variableKind(field.Type)}
			if field.Type.Kind() == reflect.Float32 {
				v.Bits = 32
			}
			variables = append(variables, v)
		}
	}
	return variables
}

func variableKind(t reflect.Type) label.Kind {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return label.Bool
	case t.Kind() == reflect.String:
		return label.String
	case zero.CanInt(), zero.CanUint():
		return label.Int
	case zero.CanFloat():
		return label.Float
	}
	return label.Absent
}

func (s *goState) Variable(name string) label.Value {
	v := s.value.Elem()
	if v.Kind() == reflect.Struct {
		v = v.FieldByName(name)
	}
	if !v.IsValid() {
		return label.Value{}
	}
	value := label.Value{Kind: variableKind(v.Type())}
	switch {
	case value.Kind == label.Bool:
		value.Bool = v.Bool()
	case value.Kind == label.String:
		value.Text = v.String()
	case v.CanInt():
		value.Number = big.NewRat(v.Int(), 1)
	case v.CanUint():
		value.Number = new(big.Rat).SetUint64(v.Uint())
	case v.CanFloat():
		value.Float = v.Float()
	}
	return value
}
