package machine

import (
	"encoding/binary"
	"go/types"
	"math/big"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/label"
)

// An Event is something that happens at an instant: what a Call, Return or Panic
// spec names, or else a call of choice.Label or choice.Cost with this name.
type Event struct {
	Spec *load.Spec
	Name string
	// Pays adds to Machine.Paid. Otherwise the machine stops where the event happens.
	Pays bool
}

// A Payment is what one event has paid.
type Payment struct {
	Count uint64   // times that it paid 1
	Extra *big.Rat // other amounts, or nil; never changed in place
}

// payments counts how often rewards were paid, by the sign of the amount.
type payments struct{ gains, losses uint64 }

func (m *Machine) paymentsSoFar() payments {
	total := m.payments
	if m.image.options.CountsDraws {
		total.gains += m.Draws
	}
	return total
}

// observing is the part of a machine that labels, variables and rewards use.
type observing struct {
	// Levels are those of the image's options, whose cuts may be replaced.
	Levels []Level
	// Paid has an entry for each event, since the last Restore.
	Paid []Payment

	events, levels  []byte // of the state, as they are saved
	reading, field  []byte
	inputs, results []place
	fired           []int
	ending          bool // the levels are being read for a final state
	payments        payments
	evaluation      *evaluation // the one in progress
	spareEvaluation evaluation
}

// Hooks tells the compiler what is observed of fn.
func (im *Image) Hooks(fn *ssa.Function) compile.Hooks {
	hooks := compile.Hooks{Call: im.hasEvent(label.Call, fn), Return: im.hasEvent(label.Return, fn)}
	outermost := fn
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	for _, level := range im.options.Levels {
		if !level.running() {
			continue
		}
		if fn == im.source.Entry {
			// The call itself is not observed, so that the first state is inside its
			// function and the last follows the return at once. It may draw, though.
			hooks.BeforeCall = func(call *ssa.CallCommon) bool {
				return call.StaticCallee() == nil || !im.isUserCode(call.StaticCallee())
			}
			continue
		}
		hooks.Statements = hooks.Statements || im.isUserCode(fn) && (fn.Synthetic != "package initializer" || level.ofFunction())
		if level.Variable != nil && level.Variable.Function == origin(outermost) {
			hooks.Statements, hooks.Locals = true, append(hooks.Locals, level.Variable.Locals...)
		} else if level.Spec != nil && level.Spec.Function == origin(outermost) {
			for _, input := range level.Spec.Inputs {
				hooks.Locals = append(hooks.Locals, input.Locals...)
			}
			hooks.Statements = true
		}
	}
	return hooks
}

func (im *Image) hasEvent(kind label.SpecKind, fn *ssa.Function) bool {
	return slices.ContainsFunc(im.options.Events, func(event Event) bool {
		return event.Spec != nil && event.Spec.Kind == kind && (kind == label.Panic || event.Spec.Function == origin(fn))
	})
}

// isHooked reports whether calls of fn must really happen, in a frame of their own.
func (im *Image) isHooked(fn *ssa.Function) bool {
	inside := func(level Level) bool {
		return level.Spec != nil && level.Spec.Kind == label.In && level.Spec.Function == origin(fn)
	}
	return im.hasEvent(label.Call, fn) || im.hasEvent(label.Return, fn) || slices.ContainsFunc(im.options.Levels, inside)
}

func init() {
	define(map[string]routine{
		"observe":       func(c call) { c.happen(nil) },
		"observeCall":   func(c call) { c.happen(c.functionEvents(label.Call)) },
		"observeReturn": func(c call) { c.happen(c.functionEvents(label.Return)) },

		"machine.observePanic": func(c call) { c.happen(c.panicEvents()) },
		"machine.unwind": func(c call) {
			c.unwind(c.iface(0))
			c.redirected = true
		},

		choicePackage + ".Label": func(c call) { c.happen(c.namedEvents(false)) },
		choicePackage + ".Cost":  cost,
	})
}

// counting reports whether events count now. They do in initialisers, whose
// draws are part of the chain too.
func (m *Machine) counting() bool {
	return m.inCall() || len(m.frames) > 1 && m.frames[1].fn.Init != nil && m.evaluation == nil && !m.permanent
}

// functionEvents returns the events of the running function that have happened.
// The hook's arguments are its parameters or its results.
func (c call) functionEvents(kind label.SpecKind) []int {
	fired, fn := c.fired[:0], c.top().fn
	// How often the standard library locks depends on how it is modelled.
	if !c.counting() || packageOf(fn.Declared).Path() == "sync" && c.calledByLibrary() {
		return nil
	}
	for i, event := range c.image.options.Events {
		if spec := event.Spec; spec != nil && spec.Kind == kind && runs(fn, spec.Function) && isInstance(fn, spec) && c.satisfies(spec) {
			fired = append(fired, i)
		}
	}
	c.fired = fired
	return fired
}

func isInstance(fn *code.Function, spec *load.Spec) bool {
	return len(spec.TypeArguments) == 0 || slices.EqualFunc(fn.Declared.TypeArgs(), spec.TypeArguments, types.Identical)
}

func (c call) satisfies(spec *load.Spec) bool {
	if spec.Test == nil {
		return true
	}
	c.inputs = c.inputs[:0]
	for _, input := range spec.Inputs {
		c.inputs = append(c.inputs, place{c.Args[input.Index].Type, c.value(input.Index)})
	}
	return c.concrete(c.evaluate(spec, c.inputs).view)[0] != 0
}

func (c call) panicEvents() (fired []int) {
	thrown := c.dynamicType(c.iface(0).descriptor)
	for i, event := range c.image.options.Events {
		if event.Spec == nil || event.Spec.Kind != label.Panic {
			continue
		}
		matches := event.Spec.Type == nil
		if !matches {
			wanted := c.image.types.Of(event.Spec.Type)
			matches = wanted == thrown.Type || wanted.Kind == reflect.Interface && c.image.lacks(thrown, wanted) == ""
		}
		if matches {
			fired = append(fired, i)
		}
	}
	return fired
}

// namedEvents returns the event that the first argument names, if it is tracked.
func (c call) namedEvents(pays bool) []int {
	c.fired = c.fired[:0]
	for i, event := range c.image.options.Events {
		if event.Spec == nil && event.Pays == pays && c.counting() && event.Name == stringOf(c.text(0)) {
			c.fired = append(c.fired, i)
		}
	}
	return c.fired
}

func cost(c call) {
	for _, i := range c.namedEvents(true) {
		amount := rational.FloatMeaning(c.float(1), 64)
		if amount == nil {
			c.refuse("choice.Cost: the amount is not a finite number", "")
		}
		c.payments.gains += truth(amount.Sign() > 0)
		c.payments.losses += truth(amount.Sign() < 0)
		if paid := c.Paid[i].Extra; paid != nil {
			amount.Add(amount, paid)
		}
		c.Paid[i].Extra = amount
	}
}

// happen records events, and stops if one is a label or a level has changed.
func (c call) happen(fired []int) {
	changed := false
	if c.image.levelsRun && c.counting() {
		changed = c.readLevels(nil)
		c.dropOutOfScope()
	}
	for _, i := range fired {
		if c.image.options.Events[i].Pays {
			c.Paid[i].Count++
			c.payments.gains++
		} else {
			c.events = binary.AppendUvarint(c.events, uint64(i))
		}
	}
	if changed {
		c.levels = append(c.levels[:0], c.reading...)
	}
	if c.evaluation == nil && (changed || len(c.events) > 0) {
		c.top().pc++
		c.stop = Observed
		c.progressed()
	}
}

// throw starts a panic, by way of the hook for it if there is one.
func (m *Machine) throw(value iface) {
	m.notePanic()
	if value.descriptor == 0 {
		value = m.nilPanic()
	}
	if !m.counting() || !m.image.hasEvent(label.Panic, nil) {
		m.unwind(value)
		return
	}
	m.push(m.image.Function(m.image.Runtime("panicking")))
	m.setWords(m.register(0, 2*code.Word), uint64(value.descriptor), uint64(value.data))
}

// ClearEvents passes the instant at which the machine stopped.
func (m *Machine) ClearEvents() { m.events = m.events[:0] }

// ClearPayments counts Paid and Draws from zero again, without a Restore.
func (m *Machine) ClearPayments() {
	m.Draws = 0
	clear(m.Paid)
	m.forgetStates()
}

// SaveObservation appends a state that can be observed, but not restored.
func (m *Machine) SaveObservation(buf []byte) []byte {
	return appendObservation(append(buf, 0), m.events, m.levels)
}
