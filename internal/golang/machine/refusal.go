package machine

import (
	"fmt"
	"go/token"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A Refusal says why a program cannot be modelled from some state on.
type Refusal struct {
	Where  string
	Cause  string
	Advice string
	Stack  []string // the user's calls in progress, innermost first
	// Costly marks a limit that took long to reach, so that it is not worth
	// reaching again from the state's other branches.
	Costly bool
	// Fatal marks a mistake in what was asked, which no precision excuses.
	Fatal bool

	restart bool
}

// Is reports whether the refusal is an [ErrRestart].
func (r *Refusal) Is(target error) bool { return r.restart && target == ErrRestart }

func (r *Refusal) Error() string {
	text := r.summary()
	if r.Advice != "" {
		text += "; " + r.Advice
	}
	for _, line := range r.Stack {
		text += "\n\t" + line
	}
	return text
}

func (r *Refusal) summary() string { return located(r.Where, r.Cause) }

func located(where, text string) string {
	if where == "" {
		return text
	}
	return where + ": " + text
}

const (
	adviseStub     = "replace the call with --stub 'FUNC=EXPR', or its package with --skip PACKAGE"
	adviseSimulate = "estimate the odds by sampling, with odds simulate"
)

func (m *Machine) refusal(cause, advice string) *Refusal {
	return &Refusal{Where: m.image.source.Where(m.userPos()), Cause: cause, Advice: advice, Stack: m.userStack()}
}

func (m *Machine) refuse(cause, advice string) { panic(m.refusal(cause, advice)) }

func (m *Machine) refuseAtLimit(cause, advice string) {
	refusal := m.refusal(cause, advice)
	refusal.Costly = true
	panic(refusal)
}

// internalError turns a fault of the machine's own into a refusal.
func (m *Machine) internalError(cause any) *Refusal {
	refusal := m.refusal(fmt.Sprintf("internal error: %v", cause), "this is a fault in odds; please report it")
	for line := range strings.Lines(string(debug.Stack())) {
		if _, file, ours := strings.Cut(line, "/internal/"); ours && line[0] == '\t' && len(refusal.Stack) < 2*shownCalls {
			refusal.Stack = append(refusal.Stack, "at "+strings.Fields(file)[0])
		}
	}
	return refusal
}

func (m *Machine) missingBody(fn *ssa.Function) *Refusal {
	if pkg := packageOf(fn); pkg != nil && m.image.source.Standard(pkg) {
		entry := m.libraryEntry()
		if entry == "" {
			entry = fn.String()
		}
		return m.refusal(entry+" needs the operating system or Go's runtime, which odds does not model", adviseStub)
	}
	return m.refusal(fn.String()+" cannot run: "+m.image.source.Missing(fn), adviseStub)
}

// isUserCode reports whether fn was written outside the standard library.
func (im *Image) isUserCode(fn *ssa.Function) bool {
	pkg := packageOf(fn)
	return pkg != nil && !im.source.Standard(pkg) && pkg.Path() != choicePackage && !im.source.Modelled(fn.Pos())
}

func (f *frame) pos() token.Pos { return f.fn.Pos[f.pc] }

// userDepth returns the index of the innermost frame in the user's code, or -1.
func (m *Machine) userDepth() int {
	depth := len(m.frames) - 1
	for depth >= 0 && !m.frames[depth].fn.Users {
		depth--
	}
	return depth
}

// userPos returns the place in the user's code that is responsible for what
// the machine is doing.
func (m *Machine) userPos() token.Pos {
	if depth := m.userDepth(); depth >= 0 {
		return m.frames[depth].pos()
	}
	for _, f := range slices.Backward(m.frames) {
		if f.fn.SSA == m.image.source.Entry {
			return f.pos()
		}
	}
	return m.image.calledPos()
}

// calledPos returns the function that gives the call its result, for what
// happens to that result after the return.
func (im *Image) calledPos() token.Pos {
	pos := im.source.Entry.Pos()
	for _, block := range im.source.Entry.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(*ssa.Call); ok && call.Call.StaticCallee() != nil && im.isUserCode(call.Call.StaticCallee()) {
				pos = call.Call.StaticCallee().Pos()
			}
		}
	}
	return pos
}

// libraryEntry names the standard function that the user's code is calling, if any.
func (m *Machine) libraryEntry() string {
	for _, f := range m.frames[m.userDepth()+1:] {
		if !f.fn.Wrapper && f.fn.SSA != nil && !strings.HasPrefix(f.fn.Name, intrinsics) && f.fn.SSA != m.image.source.Entry {
			return strings.Replace(f.fn.Name, "oddsDiscarding_", "", 1)
		}
	}
	return ""
}

const shownCalls = 10

func (m *Machine) userStack() []string {
	var lines []string
	var last *frame
	repeats := 0
	for i := len(m.frames) - 1; i >= 0; i-- {
		f := &m.frames[i]
		if last != nil && f.fn == last.fn && f.pc == last.pc {
			repeats++
			continue
		}
		if f.fn.SSA == m.image.source.Entry || !f.fn.Users {
			continue
		}
		if repeats > 0 {
			lines = append(lines, fmt.Sprintf("and %d more calls from that line", repeats))
		}
		if len(lines) >= shownCalls {
			return append(lines, "...")
		}
		name := strings.ReplaceAll(f.fn.Name, packageOf(f.fn.SSA).Path()+".", packageOf(f.fn.SSA).Name()+".")
		lines, last, repeats = append(lines, "in "+name+", "+m.image.source.Where(f.pos())), f, 0
	}
	if repeats > 0 {
		lines = append(lines, fmt.Sprintf("and %d more calls from that line", repeats))
	}
	return lines
}
