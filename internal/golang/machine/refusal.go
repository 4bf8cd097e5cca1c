package machine

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/chunk"
	"github.com/odds/odds/internal/target"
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

	race     *target.Race
	restart  bool
	byClock  bool // it is for want of the time at which the program starts
	tooClose bool
	unplaced bool // Where and Stack are still to be set
}

// Is reports whether the refusal is a [target.ErrRestart], a [target.ErrClockStart], a [target.ErrTooClose] or a [target.ErrNeedsSampling].
func (r *Refusal) Is(err error) bool {
	return r.restart && err == target.ErrRestart || r.byClock && err == target.ErrClockStart || r.tooClose && err == target.ErrTooClose ||
		err == target.ErrNeedsSampling && (r.tooClose || strings.Contains(r.Advice, AdviseSimulate))
}

// Unwrap returns the [target.Race] that ends the path, if one does.
func (r *Refusal) Unwrap() error {
	if r.race == nil {
		return nil
	}
	return r.race
}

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
	AdviseStub     = "replace the call with --stub 'FUNC=EXPR', or its package with --skip PACKAGE"
	AdviseSimulate = "estimate the odds by sampling, with odds simulate"
)

// newRefusal returns a refusal that [Machine.explain] has still to give a place.
func newRefusal(cause, advice string) *Refusal {
	return &Refusal{Cause: cause, Advice: advice, unplaced: true}
}

// searchAgain returns the refusal that starts the search again.
func searchAgain() *Refusal {
	return &Refusal{Cause: target.ErrRestart.Error(), Fatal: true, restart: true, unplaced: true}
}

// explain turns what an instruction panicked with into a refusal, at the user's line.
func (m *Memory) explain(cause any) *Refusal {
	var refusal *Refusal
	switch cause := cause.(type) {
	case *Refusal:
		refusal = cause
	case arith.Failure:
		refusal = m.image.explainArithmetic(cause.Err)
	case missingBody:
		refusal = m.explainMissing(cause.fn)
	case chunk.Full:
		refusal = newRefusal("the states have more than four billion different parts", AdviseSimulate)
	default:
		refusal = internalError(cause)
	}
	if refusal.unplaced {
		t, where := &m.thread, m.Where()
		if m.concurrent() && t.position(m.image) == m.image.called() { // the library's own goroutine, such as one that dials
			t = m.mainThread()
			where = m.image.Source.Where(t.position(m.image))
		}
		stack := append(t.userStack(m.image), refusal.Stack...)
		refusal.Where, refusal.Stack, refusal.unplaced = where, stack[:min(len(stack), 2*shownCalls)], false
	}
	return refusal
}

func (im *Image) explainArithmetic(err error) *Refusal {
	refusal, refused := errors.AsType[*lazy.Refusal](err)
	switch {
	case errors.Is(err, arith.ErrOutOfRange):
		return newRefusal(err.Error(), "")
	case !refused:
		return internalError(err)
	case refusal.Kind == lazy.Opaque:
		return newRefusal("the result depends on an address, which Go does not define", "")
	case refusal.Kind == lazy.Unknown:
		if _, isCounter := refusal.Name.Origin(); isCounter {
			return im.Options.Counters.observed(refusal.Name)
		}
		u := im.unknown(refusal.Name)
		made := newRefusal("the result depends on "+u.what+", which differs from run to run", u.advice)
		made.byClock = u == clockStart
		return made
	case refusal.Kind == lazy.TooWide:
		return newRefusal(refusal.Cause, "raise the limit with --max-width, or "+AdviseSimulate)
	case refusal.Kind == lazy.TooClose:
		made := newRefusal(refusal.Cause, "") // it is mostly a note beside an answer
		made.tooClose = true
		return made
	}
	return newRefusal(refusal.Cause, AdviseSimulate)
}

// Undecided returns the refusal of a part of the branch that cannot be taken, or nil if it can.
func (m *Machine) Undecided(branch *Branch, part uint64) *Refusal {
	if branch.Split == nil || branch.Split.Undecided(part) == nil {
		return nil
	}
	return m.image.unique(m.explain(arith.Failure{Err: branch.Split.Undecided(part)}))
}

// Inexact returns the refusal of a branch whose odds are not fractions, where they were to be exact.
func (m *Machine) Inexact() *Refusal {
	return m.image.unique(m.explain(newRefusal("the odds of comparing a function of random floats are not a fraction, so they cannot be exact", "leave out --exact to get bounds, or "+AdviseSimulate)))
}

// Refuse stops the instruction in progress, and gives up on the state. The advice may be empty.
func Refuse(cause, advice string) { panic(newRefusal(cause, advice)) }

// RefuseFatally is Refuse for what no precision excuses, and no skipped initialiser may hide.
func RefuseFatally(cause, advice string) {
	panic(&Refusal{Cause: cause, Advice: advice, Fatal: true, unplaced: true})
}

func refuseAtLimit(cause, advice string) {
	panic(&Refusal{Cause: cause, Advice: advice, Costly: true, unplaced: true})
}

// internalError turns a fault of the machine's own into a refusal.
func internalError(cause any) *Refusal {
	refusal := newRefusal(fmt.Sprintf("internal error: %v", cause), "this is a fault in odds; please report it")
	for line := range strings.Lines(string(debug.Stack())) {
		if _, file, ours := strings.Cut(line, "/internal/"); ours && line[0] == '\t' {
			refusal.Stack = append(refusal.Stack, "at "+strings.Fields(file)[0])
		}
	}
	return refusal
}

// A missingBody is the panic of a call of a function that has no Go source.
type missingBody struct{ fn *ssa.Function }

func (m *Memory) explainMissing(fn *ssa.Function) *Refusal {
	if pkg := code.PackageOf(fn); pkg != nil && m.image.Source.Standard(pkg) {
		entry := m.LibraryEntry()
		if entry == "" {
			entry = fn.String()
		}
		return newRefusal(entry+" needs the operating system or Go's runtime, which odds does not model", AdviseStub)
	}
	return newRefusal(fn.String()+" cannot run: "+m.image.Source.Missing(fn), AdviseStub)
}

// isUserCode reports whether fn was written outside the standard library.
func (im *Image) isUserCode(fn *ssa.Function) bool {
	pkg := code.PackageOf(fn)
	return pkg != nil && !im.Source.Standard(pkg) && pkg.Path() != ChoicePackage && !im.Source.Modelled(fn.Pos())
}
