package machine

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
)

// UserDepth returns the index of the innermost frame in the user's code, or -1.
func (t *thread) UserDepth() int {
	depth := len(t.frames) - 1
	for depth >= 0 && !t.frames[depth].Fn.Users {
		depth--
	}
	return depth
}

// userPos returns the place in the user's code that is responsible for what
// the machine is doing.
func (m *Memory) userPos() token.Pos {
	if m.concurrent() && m.running().id == clockID {
		return m.mainThread().position(m.image)
	}
	return m.position(m.image)
}

// position returns the place in the user's code that is responsible for what the thread is doing.
func (t *thread) position(im *Image) token.Pos {
	if depth := t.UserDepth(); depth >= 0 {
		return t.frames[depth].Pos()
	}
	for _, f := range slices.Backward(t.frames) {
		if f.Fn.SSA == im.Source.Entry || f.Fn.StartedBy != nil && f.Fn.StartedBy.Users {
			return f.Pos()
		}
	}
	return im.called()
}

// calledPos returns the function that gives the call its result, for what
// happens to that result after the return.
func (im *Image) calledPos() token.Pos {
	pos := im.Source.Entry.Pos()
	for instr := range code.Instructions(im.Source.Entry) {
		if call, ok := instr.(*ssa.Call); ok && call.Call.StaticCallee() != nil && im.isUserCode(call.Call.StaticCallee()) {
			pos = call.Call.StaticCallee().Pos()
		}
	}
	return pos
}

// Where returns the file and line of the user's code that is running.
func (m *Memory) Where() string { return m.image.Source.Where(m.userPos()) }

// Caller returns the function that called the running one.
func (t *thread) Caller() *code.Function {
	depth := len(t.frames) - 2
	for depth > 0 && t.frames[depth].Fn.Wrapper {
		depth--
	}
	return t.frames[depth].Fn
}

// LibraryEntry names the standard function that the user's code is calling, if any.
func (m *Memory) LibraryEntry() string {
	for _, f := range m.frames[m.UserDepth()+1:] {
		if !f.Fn.Wrapper && f.Fn.SSA != nil && !strings.HasPrefix(f.Fn.Name, Intrinsics) && f.Fn.SSA != m.image.Source.Entry {
			return strings.Replace(f.Fn.Name, "oddsDiscarding_", "", 1)
		}
	}
	return ""
}

const shownCalls = 10

// userStack lists the user's calls in progress, innermost first.
func (t *thread) userStack(im *Image) []string {
	var lines []string
	var last *Frame
	repeats := 0
	for i := len(t.frames) - 1; i >= 0; i-- {
		f := &t.frames[i]
		if last != nil && f.Fn == last.Fn && f.PC == last.PC {
			repeats++
			continue
		}
		if f.Fn.SSA == im.Source.Entry || !f.Fn.Users {
			continue
		}
		if repeats > 0 {
			lines = append(lines, fmt.Sprintf("and %d more calls from that line", repeats))
		}
		if len(lines) >= shownCalls {
			return append(lines, "...")
		}
		name := strings.ReplaceAll(f.Fn.Name, code.PackageOf(f.Fn.SSA).Path()+".", code.PackageOf(f.Fn.SSA).Name()+".")
		lines, last, repeats = append(lines, "in "+name+", "+im.Source.Where(f.Pos())), f, 0
	}
	if repeats > 0 {
		lines = append(lines, fmt.Sprintf("and %d more calls from that line", repeats))
	}
	return lines
}

// Go runs deferred calls on top of the calls that panicked, where a stack trace
// shows them. The machine has dropped those by then, so it keeps a note of them.
// The note is no part of a state, and lasts until the next one.

// A leftCall is one of the calls that a panic has left, outermost first.
type leftCall struct {
	Frame
	inner *leftCall
	// unwinding says that the call was running deferred calls for an earlier panic.
	unwinding bool
	earlier   *leftCall
}

func (f *Frame) repanics() bool {
	return f.Fn.Code[f.PC].Op == code.Panic && f.Fn.Code[f.PC].K == code.Repanic
}

func (t *thread) callAt(depth int, inner *leftCall) *leftCall {
	f := t.frames[depth]
	made := &leftCall{Frame: f, inner: inner, unwinding: f.Fn.Defers != nil && (f.PC == int(f.Fn.Defers.Unwind) || f.repanics())}
	if earlier := t.leftCalls[depth]; made.unwinding && earlier != nil && earlier.Fn == f.Fn {
		made.earlier = earlier
	}
	return made
}

// noteLeftCalls is told that a panic is about to unwind to the frame at depth.
func (t *thread) noteLeftCalls(depth int) {
	var calls *leftCall
	for i := len(t.frames) - 1; i >= depth; i-- {
		calls = t.callAt(i, calls)
	}
	if t.leftCalls == nil {
		t.leftCalls = map[int]*leftCall{}
	}
	t.leftCalls[depth] = calls
}

// NativeStack yields the calls that Go's stack would hold, innermost first.
// The zero frame stands for calls of the runtime's that are not known.
func (m *Memory) NativeStack(yield func(Frame) bool) {
	for depth := range slices.Backward(m.frames) {
		if !m.image.yieldCall(m.callAt(depth, nil), yield) {
			return
		}
	}
	if m.current > 0 || yield(m.image.runtimeFrame("main")) {
		yield(m.image.runtimeFrame("goexit"))
	}
}

func (im *Image) runtimeFrame(name string) Frame {
	return Frame{Fn: im.Function(im.Package("runtime").Func(name))}
}

// raisers names the runtime's calls, innermost first, between gopanic and the instruction that panicked.
func (f *Frame) raisers() (names []string, known bool) {
	bounds := []string{"panicBounds64", "panicBounds"}
	in := &f.Fn.Code[f.PC]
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
	switch native := &f.Fn.Natives[in.K]; {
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

func (im *Image) yieldCall(call *leftCall, yield func(Frame) bool) bool {
	if !call.unwinding {
		return yield(call.Frame)
	}
	if call.earlier == nil {
		Refuse("the program reads its stack during a panic, and has made a random choice since the panic began", "read the stack first")
	}
	var calls []*leftCall
	for left := call.earlier; left != nil; left = left.inner {
		calls = append(calls, left)
	}
	if origin := calls[len(calls)-1]; !origin.repanics() {
		names, known := origin.raisers()
		for _, name := range append([]string{"gopanic"}, names...) {
			if !yield(im.runtimeFrame(name)) {
				return false
			}
		}
		if !known && !yield(Frame{}) {
			return false
		}
	}
	for _, left := range slices.Backward(calls) {
		if !im.yieldCall(left, yield) {
			return false
		}
	}
	return true
}
