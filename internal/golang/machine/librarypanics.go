package machine

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

// Go runs deferred calls on top of the calls that panicked, where a stack trace
// shows them. The machine has dropped those by then, so it keeps a note of them.
// The note is no part of a state, and lasts until the next one.

// A leftCall is one of the calls that a panic has left, outermost first.
type leftCall struct {
	frame
	inner *leftCall
	// unwinding says that the call was running deferred calls for an earlier panic.
	unwinding bool
	earlier   *leftCall
}

func (f *frame) repanics() bool {
	return f.fn.Code[f.pc].Op == code.Panic && f.fn.Code[f.pc].K == code.Repanic
}

func (m *Machine) callAt(depth int, inner *leftCall) *leftCall {
	f := m.frames[depth]
	made := &leftCall{frame: f, inner: inner, unwinding: f.fn.Defers != nil && (f.pc == int(f.fn.Defers.Unwind) || f.repanics())}
	if earlier := m.leftCalls[depth]; made.unwinding && earlier != nil && earlier.fn == f.fn {
		made.earlier = earlier
	}
	return made
}

// noteLeftCalls is told that a panic is about to unwind to the frame at depth.
func (m *Machine) noteLeftCalls(depth int) {
	var calls *leftCall
	for i := len(m.frames) - 1; i >= depth; i-- {
		calls = m.callAt(i, calls)
	}
	if m.leftCalls == nil {
		m.leftCalls = map[int]*leftCall{}
	}
	m.leftCalls[depth] = calls
}

// nativeStack yields the calls that Go's stack would hold, innermost first.
// The zero frame stands for calls of the runtime's that are not known.
func (m *Machine) nativeStack(yield func(frame) bool) {
	for depth := range slices.Backward(m.frames) {
		if !m.yieldCall(m.callAt(depth, nil), yield) {
			return
		}
	}
	if yield(m.runtimeFrame("main")) {
		yield(m.runtimeFrame("goexit"))
	}
}

func (m *Machine) runtimeFrame(name string) frame {
	return frame{fn: m.image.Function(m.image.pkg("runtime").Func(name))}
}

// raisers names the runtime's calls, innermost first, between gopanic and the instruction that panicked.
func (f *frame) raisers() (names []string, known bool) {
	bounds := []string{"panicBounds64", "panicBounds"}
	in := &f.fn.Code[f.pc]
	switch in.Op {
	case code.Panic:
		return nil, true
	case code.SliceAddr, code.CheckIndex:
		return bounds, true
	case code.DivS, code.DivU, code.RemS, code.RemU:
		return []string{"panicdivide"}, true
	case code.CheckShift:
		return []string{"panicshift"}, true
	case code.CallNative:
	default:
		return []string{"panicmem", "sigpanic"}, true
	}
	switch native := &f.fn.Natives[in.K]; {
	case native.Name == "slice" && native.Args[0].Type.Kind != reflect.Pointer:
		return bounds, true
	case native.Name == "assert" && native.Type.Kind != reflect.Interface:
		if native.Args[0].Type.Go.Underlying().(*types.Interface).Empty() {
			return []string{"panicdottypeE"}, true
		}
		return []string{"panicdottypeI"}, true
	}
	return nil, false
}

func (m *Machine) yieldCall(call *leftCall, yield func(frame) bool) bool {
	if !call.unwinding {
		return yield(call.frame)
	}
	if call.earlier == nil {
		m.refuse("the program reads its stack during a panic, and has made a random choice since the panic began", "read the stack first")
	}
	var calls []*leftCall
	for left := call.earlier; left != nil; left = left.inner {
		calls = append(calls, left)
	}
	if origin := calls[len(calls)-1]; !origin.repanics() {
		names, known := origin.raisers()
		for _, name := range append([]string{"gopanic"}, names...) {
			if !yield(m.runtimeFrame(name)) {
				return false
			}
		}
		if !known && !yield(frame{}) {
			return false
		}
	}
	for _, left := range slices.Backward(calls) {
		if !m.yieldCall(left, yield) {
			return false
		}
	}
	return true
}
