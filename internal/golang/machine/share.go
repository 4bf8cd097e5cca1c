package machine

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/odds/odds/internal/golang/code"
)

// Machines on several goroutines share an image by only reading it. Once one has
// been forked the image is sealed, and whatever would add to it (code, a type, a
// static object, a finding) panics with [code.Sealed] before it changes anything.
// A fork then gives its state up. The first machine shuts the forks out, and
// runs that transition again. So the image grows exactly as it would without
// forks, and what they run ahead to leaves no trace in it.
type sharing struct {
	gates  []*gate
	wanted atomic.Bool // the first machine is waiting for the gates, or has them
	owners int         // calls of Own that have not been undone
}

// A gate is locked while its fork runs. Each has cache lines of its own, so that
// it costs next to nothing until the image must grow.
type gate struct {
	_ [64]byte
	sync.Mutex
	_ [64]byte
}

// ErrSealed says that work was given up, as it needs the image to grow or stood
// in the way of that. The machine must be restored before it runs again.
var ErrSealed = errors.New("the program's image must grow first")

// Grow comes before every change to the image.
func (im *Image) Grow() { im.types.Grow() }

// Fork returns a machine with no state, for another goroutine. It may be used
// only between Enter and Leave.
func (m *Machine) Fork() *Machine {
	im, fork := m.image, New(m.image)
	fork.Levels, fork.gate = m.Levels, new(gate)
	im.gates = append(im.gates, fork.gate)
	if len(im.gates) == 1 {
		im.types.Seal(true)
	}
	return fork
}

// Enter waits until the image is not growing, and keeps it so until Leave.
func (m *Machine) Enter() { m.gate.Lock() }

// Leave undoes Enter.
func (m *Machine) Leave() { m.gate.Unlock() }

// Yield gives up a fork's work if the image is waiting to grow.
func (m *Machine) Yield() {
	if m.gate != nil && m.image.wanted.Load() {
		panic(code.Sealed{})
	}
}

// Own shuts the forks out, so that the image can grow, until Disown.
func (im *Image) Own() {
	im.owners++
	if im.owners > 1 {
		return
	}
	im.wanted.Store(true)
	for _, g := range im.gates {
		g.Lock()
	}
	im.types.Seal(false)
}

// Owned reports whether the forks are shut out. Only the first machine may ask.
func (im *Image) Owned() bool { return im.owners > 0 }

// Disown undoes Own.
func (im *Image) Disown() {
	im.owners--
	if im.owners > 0 {
		return
	}
	im.types.Seal(len(im.gates) > 0)
	im.wanted.Store(false)
	for _, g := range im.gates {
		g.Unlock()
	}
}

// giveUp leaves whatever was in progress, which may be an evaluation.
func (m *Machine) giveUp() {
	if m.evaluation != nil {
		m.endEvaluation()
	}
	m.saver.changed, m.checking = nil, false
}

// InInitialiser reports whether the machine has stopped in a package's initialiser.
func (m *Machine) InInitialiser() bool {
	frames := m.mainThread().frames
	return m.stop != Ended && len(frames) > 1 && frames[1].Fn.Init != nil
}
