package eval

import (
	"errors"
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/syntax"
	"github.com/odds/odds/internal/b/value"
)

// An Error is an expression that has no value, or whose value cannot be found.
type Error struct {
	Cause value.Cause
	Pos   lexer.Position
	Text  string
	// Call is the operation in which it was met, with the parameters that had values. It is "" elsewhere.
	Call string
}

func (e *Error) Error() string {
	if e.Call != "" {
		return syntax.Errorf(e.Pos, "in %s, %s", e.Call, e.Text).Error()
	}
	return syntax.Errorf(e.Pos, "%s", e.Text).Error()
}

// IsUndefined reports whether an error is the machine's fault, and no limit of ours.
func IsUndefined(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Cause == value.Undefined
}

// An interruption is the panic for an error of [Instance.Interrupt].
type interruption struct{ error }

// A guard watches over one call of an instance. Faults travel as panics, so that the closures need not test for them.
type guard struct {
	// Undefined is the first undefined expression that the last call met. Such a call goes on with its other choices.
	Undefined *Error
	// Unbounded is the first name that the last call kept to a part of an infinite set.
	Unbounded *Error

	inHand   bool        // the call has not ended
	at       *model.Expr // the operator that ran last
	running  *operation
	inBody   bool // the parameters of that operation have values
	steps    int64
	elements int64 // that operators on sets have gone through
	leftOut  bool  // some calls
	depth    int   // of rules that call rules
}

func (m *Instance) begin() { m.guard = guard{inHand: true} }

// end, when deferred, turns a panic into an error.
func (m *Instance) end(err *error) {
	m.inHand = false
	switch cause := recover().(type) {
	case nil:
		return
	case *value.Fault, *Error:
		*err = m.located(cause.(error))
	case interruption:
		*err = cause.error
	default:
		panic(cause)
	}
	m.unwind(0)
}

// located gives a fault the place of the operator that raised it.
func (m *Instance) located(cause error) *Error {
	e, isLocated := errors.AsType[*Error](cause)
	if fault, ok := errors.AsType[*value.Fault](cause); ok && !isLocated {
		switch e = (&Error{Cause: fault.Cause, Pos: m.Pos, Text: fault.Message}); {
		case m.at == nil:
		case fault.Cause == value.Undefined:
			e.Pos, e.Text = m.at.Pos, fmt.Sprintf("%v is undefined: %s", m.at, fault.Message)
		default:
			e.Pos, e.Text = m.at.Pos, fmt.Sprintf("%v cannot be evaluated: %s", m.at, fault.Message)
		}
	}
	if m.running != nil && m.inBody {
		e.Call = Call{Operation: m.running.Operation, Arguments: m.bindings(m.running.Parameters)}.Request()
	} else if m.running != nil {
		e.Call = "the guard of " + m.running.Name
	}
	return e
}

// violated raises what the machine itself says must not happen.
func violated(at *model.Expr, format string) {
	panic(&Error{Cause: value.Undefined, Pos: at.Pos, Text: fmt.Sprintf(format, at)})
}

// recovered takes the result of recover. It passes on every panic but that of the given cause.
func recovered(panicked any, cause value.Cause) error {
	switch fault := panicked.(type) {
	case nil:
		return nil
	case *value.Fault:
		if fault.Cause == cause {
			return fault
		}
	case *Error:
		if fault.Cause == cause {
			return fault
		}
	}
	panic(panicked)
}

// protect runs one branch of a choice, and then undoes its assignments. It reports whether to go on.
func (m *Instance) protect(branch func() bool) (goOn bool) {
	mark, inBody := len(m.trail), m.inBody
	defer func() {
		if fault := recovered(recover(), value.Undefined); fault != nil {
			goOn = true
			if m.Undefined == nil {
				m.Undefined = m.located(fault)
			}
		}
		m.inBody = inBody
		m.unwind(mark)
	}()
	return branch()
}

// attempt evaluates something that may fail for a cause, and reports whether it did not.
func attempt[T any](cause value.Cause, evaluate func() T) (result T, ok bool) {
	defer func() { ok = recovered(recover(), cause) == nil }()
	return evaluate(), true
}

// guess is attempt for something that the search can do without.
func guess[T any](evaluate func() T) (result T, ok bool) {
	defer func() {
		switch panicked := recover().(type) {
		case nil, *value.Fault:
		default:
			_ = recovered(panicked, value.Undefined)
		}
	}()
	return evaluate(), true
}

// tick counts a value that is tried, or a round of a loop.
func (m *Instance) tick() {
	m.steps++
	if m.steps%32 == 0 {
		m.poll()
	}
}

func (m *Instance) poll() {
	if m.MaxSteps > 0 && m.steps > m.MaxSteps {
		panic(m.located(&value.Fault{Cause: value.TooLarge, Message: fmt.Sprintf("the work on one state takes more than %d steps; see --max-steps", m.MaxSteps)}))
	}
	m.heed()
}

// count is a [value.Meter]. Without it, the steps between two polls could take minutes.
func (m *Instance) count(elements int) {
	const between = 1 << 12
	before := m.elements
	m.elements += int64(elements)
	if before/between != m.elements/between {
		m.heed()
	}
}

// Work is the steps and the elements of the last call, or of the one in hand so far.
func (m *Instance) Work() int64 { return m.steps + m.elements }

// heed ends the call if Interrupt says so.
func (m *Instance) heed() {
	if m.Interrupt == nil || !m.inHand {
		return
	}
	if err := m.Interrupt(); err != nil {
		panic(interruption{err})
	}
}
