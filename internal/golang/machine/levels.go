package machine

import (
	"bytes"
	"go/types"
	"math"
	"math/big"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/label"
)

// A Level is something that holds a value over a stretch of a run: a While or
// In spec, a variable, or else a result. The machine stops when it changes.
type Level struct {
	Spec     *load.Spec
	Variable *load.Variable
	Result   int
	// A lazy value is split at each of Cuts or, if Whole, into single values.
	Cuts  []*big.Rat
	Whole bool
	// Law keeps the distribution of a lazy number in place of its value, and
	// nothing of any other.
	Law bool
}

// running reports whether the level can have a value before the program ends.
func (l *Level) running() bool {
	if l.Spec != nil {
		return !slices.ContainsFunc(l.Spec.Inputs, func(input load.Input) bool { return input.Source == load.Result })
	}
	return l.Variable != nil
}

// ofFunction reports whether the level is tied to a running function, and so is
// read in initialisers too.
func (l *Level) ofFunction() bool {
	return l.Spec != nil && l.Spec.Kind == label.In || l.Variable != nil && l.Variable.Global == nil
}

// A place is a value of the program's.
type place struct {
	*code.Type
	view
}

// inCall reports whether the machine is evaluating the user's call: neither
// initialising packages nor printing the outcome.
func (m *Machine) inCall() bool {
	return len(m.frames) > 1 && m.frames[1].fn.SSA == m.image.source.Entry && m.evaluation == nil
}

// readLevels reads every level into m.reading, and reports whether any changed.
// Results are those of the user's call, once it has returned.
func (m *Machine) readLevels(results []place) bool {
	m.reading = m.reading[:0]
	initialising := !m.ending && !m.inCall()
	for i := range m.Levels {
		m.field = m.field[:0]
		level := &m.Levels[i]
		if (results != nil || level.running()) && (!initialising || level.ofFunction()) {
			m.readLevel(level, results)
		}
		m.reading = appendField(m.reading, m.field)
	}
	if isZero(m.reading) {
		m.reading = m.reading[:0]
	}
	return !bytes.Equal(m.reading, m.levels)
}

func (m *Machine) readLevel(level *Level, results []place) {
	var value place
	switch variable := level.Variable; {
	case level.Spec != nil:
		inputs, ok := m.levelInputs(level.Spec, results)
		if !ok {
			return
		}
		value = m.evaluate(level.Spec, inputs)
		if value.Float() && rational.FloatMeaning(floatIn(m.concrete(value.view)), 64) == nil {
			m.refuseSpec(level.Spec, "it is not a finite number")
		}
	case variable == nil:
		value = results[level.Result]
	case variable.Global != nil:
		t := m.image.types.Of(variable.Global.Type()).Elem()
		value = place{t, m.read(pointer(m.image.Global(variable.Global)), t.Size)}
	default:
		value = m.local(variable.Function, variable.Locals)
	}
	if value.Type != nil && value.Kind == reflect.Interface {
		if pointerIn(value.bytes) == 0 {
			m.field = observedOther(m.field[:0])
			return
		}
		info, held := m.held(value.view)
		value = place{info.Type, held}
	}
	if value.Type != nil {
		m.field = m.observe(m.field[:0], value, level)
	}
}

// levelInputs returns what a spec mentions, unless something is out of scope.
func (m *Machine) levelInputs(spec *load.Spec, results []place) ([]place, bool) {
	if spec.Kind == label.In && (m.ending || !slices.ContainsFunc(m.frames, func(f frame) bool { return runs(f.fn, spec.Function) })) {
		return nil, false
	}
	inputs := m.inputs[:0]
	for _, input := range spec.Inputs {
		value := place{}
		if input.Source == load.Result {
			value = results[input.Index]
		} else {
			value = m.local(spec.Function, input.Locals)
		}
		if value.Type == nil {
			return nil, false
		}
		inputs = append(inputs, value)
	}
	m.inputs = inputs
	return inputs, true
}

func runs(fn *code.Function, declared *ssa.Function) bool {
	return fn.Declared != nil && origin(fn.Declared) == declared
}

// local finds the innermost of the candidates that is in scope, in the
// innermost running call of fn or in a function literal above it.
func (m *Machine) local(fn *ssa.Function, candidates []*types.Var) place {
	for depth := len(m.frames) - 1; depth >= 0 && !m.ending; depth-- {
		f := &m.frames[depth]
		var found *code.Local
		for i := range f.fn.Locals {
			local := &f.fn.Locals[i]
			if m.inScope(f, local) && slices.Contains(candidates, local.Var) && (found == nil || local.From > found.From) {
				found = local
			}
		}
		switch {
		case found == nil && runs(f.fn, fn):
			return place{}
		case found == nil:
		case found.InMemory:
			return place{found.Type, m.read(pointerIn(m.stack[f.base+int(found.Register.At)+code.Word:]), found.Type.Size)}
		default:
			return place{found.Type, m.stackView(f.base+int(found.Register.At)+code.Word, found.Type.Size)}
		}
	}
	return place{}
}

func (m *Machine) inScope(f *frame, local *code.Local) bool {
	declared := f.pc >= f.fn.LocalsReady && m.stack[f.base+int(local.Register.At)] != 0
	pos := f.pos()
	if f.fn.Defers != nil && f.pc >= int(f.fn.Defers.Unwind) { // it is leaving, so only its outermost block remains
		pos = f.fn.SSA.Syntax().End()
	}
	return declared && local.From <= pos && pos <= local.To
}

// dropOutOfScope keeps the running function's dead variables out of the state.
func (m *Machine) dropOutOfScope() {
	top := m.top()
	for i := range top.fn.Locals {
		// One that is in memory is allocated before its declaration ends.
		if local := &top.fn.Locals[i]; !m.inScope(top, local) && (!local.InMemory || top.pos() > local.To) {
			m.setZero(m.register(local.Register.At, local.Register.Type.Size))
		}
	}
}

// observe appends a value as properties see it.
func (m *Machine) observe(out []byte, value place, level *Level) []byte {
	switch t := value.Type; {
	case level.Law:
		if m.tagged(value.view) && (t.Integer() || t.Float()) {
			number := m.number(t, value.view)
			if _, single := m.space.Const(number); !single {
				return observedLaw(out, m.space.Law(number))
			}
		}
	case m.tagged(value.view) && !level.Whole && level.Spec == nil && (t.Integer() || t.Float()):
		member := m.member(m.number(t, value.view), level.Cuts)
		if t.Float() {
			return observedReal(out, member.Rat())
		}
		return observedInteger(out, member.Uint64(), t.Signed())
	case m.tagged(value.view) && level.Spec == nil && t.Float() && m.space.Count(m.number(t, value.view)) == math.MaxUint64:
		m.refuse("a watched variable is a continuous random float, so a property can only compare it with constants",
			"put the test in a label, as in --label 'NAME=result0 < result1'")
	case t.Kind == reflect.Bool:
		return observedBool(out, m.concrete(value.view)[0] != 0)
	case t.Kind == reflect.String:
		return observedString(out, m.text(m.concrete(value.view)))
	case t.Float():
		return observedFloat(out, floatIn(m.concrete(value.view)))
	case t.Integer():
		return observedInteger(out, numberIn(m.concrete(value.view), t.Signed()), t.Signed())
	default:
		return observedOther(out)
	}
	return out
}

// member splits a number until it lies on one side of each cut, or on it, and
// returns one of the values that it can still take.
func (m *Machine) member(number lazy.Value, cuts []*big.Rat) lazy.Number {
	for _, cut := range cuts {
		if m.decided(m.space.Less(number, lazy.Rat(cut))) || !m.decided(m.space.Less(lazy.Rat(cut), number)) {
			break
		}
	}
	return m.space.Member(number)
}
