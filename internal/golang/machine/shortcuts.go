package machine

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// The models of math/rand leave out calls that Go makes. A label or a reward
// that names such a call must not find that it never happens.

// watches reports whether a label or a reward names a function with one of the prefixes.
func (im *Image) watches(prefixes ...string) bool {
	named := func(fn *ssa.Function) bool {
		return fn != nil && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(fn.String(), prefix) })
	}
	return slices.ContainsFunc(im.options.Events, func(event Event) bool { return event.Spec != nil && named(event.Spec.Function) }) ||
		slices.ContainsFunc(im.options.Levels, func(level Level) bool { return level.Spec != nil && named(level.Spec.Function) })
}

// skipsWatchedMethod reports whether a routine would draw without a call that is watched.
func (im *Image) skipsWatchedMethod(routine string) bool {
	return routine == intN && im.watches("(*math/rand/v2.Rand).IntN") || routine == intn && im.watches("(*math/rand.Rand).Int")
}

func (im *Image) watchesSource() bool {
	return im.watches("(*math/rand/v2.PCG).Uint64", "(*math/rand/v2.ChaCha8).Uint64")
}

// checkSourceIsCalled refuses a draw by which a generator does without its source.
func (m *Machine) checkSourceIsCalled() {
	caller := len(m.frames) - 1
	for caller > 0 && strings.Contains(m.frames[caller].fn.Name, intrinsics) {
		caller--
	}
	if fn := m.frames[caller].fn.Declared; fn != nil && strings.HasPrefix(fn.String(), "(*math/rand/v2.Rand).") {
		m.refuse("an ideal generator draws its result at once, so it is not known how often it calls its source",
			`name the method that the program calls, or use the reward "draws"`)
	}
}
