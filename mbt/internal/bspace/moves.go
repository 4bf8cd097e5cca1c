package bspace

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/b"
	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/value"
	"github.com/odds/odds/label"
	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A callStage says how far a call has got.
type callStage uint8

const (
	atRest callStage = iota
	returning
	choosing
)

// A machineState is a state of the machine, perhaps with a call that has begun in it.
type machineState struct {
	*machineSpace
	stage     callStage
	operation int
	values    []value.Value // the arguments and, once they are known, the results
	bytes     []byte
}

func (s machineState) key() string {
	key := []byte{byte(s.stage)}
	if s.stage != atRest {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(s.operation)), uint64(len(s.values)))
		key = append(key, eval.Key(s.values)...)
	}
	return string(append(key, s.bytes...))
}

func (m *machineSpace) parse(key string) machineState {
	s := machineState{machineSpace: m, stage: callStage(key[0]), bytes: []byte(key[1:])}
	if s.stage == atRest {
		return s
	}
	operation, first := binary.Uvarint(s.bytes)
	count, second := binary.Uvarint(s.bytes[first:])
	s.operation, s.values, s.bytes = int(operation), make([]value.Value, count), s.bytes[first+second:]
	for i := range s.values {
		s.values[i], s.bytes = value.Decode(s.bytes)
	}
	return s
}

func eventOf(a *spec.Action, symbols []*model.Symbol, values []value.Value) event.Event {
	e := event.Event{Action: a.Name, Params: make(event.Args, len(symbols))}
	for i, symbol := range symbols {
		e.Params[i].Name = symbol.Name
		_ = e.Params[i].Value.UnmarshalJSON([]byte(symbol.Type.JSON(values[i]))) // it is JSON
	}
	return e
}

// valuesOfEvent reports false unless each parameter of an event has the type of its symbol.
func valuesOfEvent(e event.Event, symbols []*model.Symbol) ([]value.Value, bool) {
	values := make([]value.Value, len(symbols))
	for i, symbol := range symbols {
		data, _ := e.Params[i].Value.MarshalJSON()
		v, ok := symbol.Type.FromJSON(data)
		if !ok {
			return nil, false
		}
		values[i] = v
	}
	return values, true
}

// An ending is the results of a call, with the states that it can then be in.
type ending struct {
	results []value.Value
	targets []string
}

// checkCall follows a call of the instance. A bound on what the system does would blame it for the values beyond.
func (s machineState) checkCall(err error, mustBeWhole bool) {
	switch {
	case err != nil:
	case s.instance.Undefined != nil:
		err = s.instance.Undefined
	case mustBeWhole && s.instance.Unbounded != nil:
		err = s.instance.Unbounded
	default:
		return
	}
	s.check(fmt.Errorf("%w, in the state (%s)", err, eval.Join(s.instance.Read(s.bytes))))
}

func (s machineState) endings(operation int, arguments []value.Value) (endings []ending) {
	places := map[string]int{}
	err := s.instance.Outcomes(s.bytes, operation, arguments, func(_ int, target []byte) bool {
		var results []value.Value
		for _, output := range s.instance.Call().Outputs {
			results = append(results, output.Value)
		}
		key := string(eval.Key(results))
		if _, met := places[key]; !met {
			places[key], endings = len(endings), append(endings, ending{results: results})
		}
		e := &endings[places[key]]
		e.targets = append(e.targets, machineState{bytes: target}.key())
		return true
	})
	s.checkCall(err, true)
	return endings
}

func newMove(a *spec.Action, e event.Event, target string) spec.Move {
	return spec.Move{Action: a, Event: e, Text: e.String(), Target: target, Weight: 1}
}

// after returns the state that follows the last event of a call.
func (s machineState) after(operation int, arguments []value.Value, e ending) string {
	if len(e.targets) == 1 {
		return e.targets[0]
	}
	return machineState{stage: choosing, operation: operation, values: slices.Concat(arguments, e.results), bytes: s.bytes}.key()
}

// calls returns the moves of an operation with some arguments.
func (s machineState) calls(operation int, arguments []value.Value) (moves []spec.Move) {
	op := s.operations[operation]
	for _, e := range s.endings(operation, arguments) {
		event := eventOf(op.action, op.shown(op.action.Kind), slices.Concat(arguments, e.results))
		if op.reply != nil {
			return []spec.Move{newMove(op.action, event, machineState{stage: returning, operation: operation, values: arguments, bytes: s.bytes}.key())}
		}
		moves = append(moves, newMove(op.action, event, s.after(operation, arguments, e)))
	}
	return moves
}

// continuations returns the moves of a call that has begun.
func (s machineState) continuations() (moves []spec.Move) {
	op := s.operations[s.operation]
	arguments, results := s.values[:len(op.Parameters)], s.values[len(op.Parameters):]
	for _, e := range s.endings(s.operation, arguments) {
		if s.stage == returning {
			moves = append(moves, newMove(op.reply, eventOf(op.reply, op.Results, e.results), s.after(s.operation, arguments, e)))
		} else if slices.EqualFunc(e.results, results, value.Equal) {
			for i, target := range e.targets {
				moves = append(moves, newMove(s.choose, event.New(choose, event.With("way", i+1)), target))
			}
		}
	}
	return moves
}

func (s machineState) Moves(strength int) (moves []spec.Move, owes bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.stage != atRest {
		return s.continuations(), true
	}
	for i, op := range s.operations {
		if op.action.Kind != event.Input {
			moves = s.appendMoves(moves, i, strength)
		}
	}
	owes = slices.ContainsFunc(moves, func(m spec.Move) bool { return !m.Action.Optional })
	for i, op := range s.operations {
		if op.action.Kind == event.Input && !owes {
			moves = s.appendMoves(moves, i, strength)
		}
	}
	return moves, owes
}

// appendMoves may leave out an input or an output, which judge can still be asked about, but no hidden action.
func (s machineState) appendMoves(moves []spec.Move, operation, strength int) []spec.Move {
	hidden := s.operations[operation].action.Kind == event.Hidden
	var thinning *eval.Thinning
	if strength > 0 && !hidden {
		if s.thinnings[strength] == nil {
			s.thinnings[strength] = &eval.Thinning{Strength: strength}
		}
		thinning = s.thinnings[strength]
	}
	lists, err := s.instance.Arguments(s.bytes, operation, thinning, spec.MaxCombinations)
	s.checkCall(err, hidden)
	for _, arguments := range lists {
		moves = append(moves, s.calls(operation, arguments)...)
	}
	return moves
}

// Judge finds too a move that is listed, where the event gives a set in another order.
func (s machineState) Judge(a *spec.Action, e event.Event) (spec.Move, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.operations, func(op machineOperation) bool { return op.action == a || op.reply == a })
	if i < 0 || a != s.operations[i].action && s.stage != returning || a == s.operations[i].action && s.stage != atRest {
		return spec.Move{}, false
	}
	op, symbols := s.operations[i], s.operations[i].shown(a.Kind)
	if a == op.reply {
		symbols = op.Results
	}
	values, ok := valuesOfEvent(e, symbols)
	var moves []spec.Move
	switch {
	case !ok:
		return spec.Move{}, false
	case a == op.reply:
		moves = s.continuations()
	default:
		moves = s.calls(i, values[:len(op.Parameters)])
	}
	canonical := eventOf(a, symbols, values)
	for _, m := range moves {
		if m.Action == a && slices.Equal(m.Event.Params, canonical.Params) {
			m.Event = e
			return m, true
		}
	}
	return spec.Move{}, false
}

func (machineState) Unexpected(reply event.Event) event.Rule {
	return spec.UsualRule(reply)
}

func (machineState) HeldIDs() []int { return nil }

func (s machineState) Holds(label int) bool {
	return s.model.Labels[label].Holds(reflect.ValueOf(&State{s.machineSpace, s.bytes}))
}

func (s machineState) Variable(name string) label.Value { return b.ValueOf(s.read(s.bytes), name) }
