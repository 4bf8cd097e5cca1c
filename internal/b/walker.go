package b

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/label"
)

// A walker samples a machine. It picks evenly among the initial states, and then among the moves.
type walker struct {
	*system
	initial     []string // in order
	state, next []byte
}

func (t *machineTarget) Walker(ctx context.Context, view target.View, _ target.Sampling) (target.Walker, error) {
	w := &walker{system: t.newSystem(ctx, view)}
	w.instance.Interrupt = ctx.Err
	w.thinning = &eval.Thinning{Strength: 2}
	err := w.instance.Initial(func(state []byte) bool {
		w.initial = append(w.initial, string(state))
		return true
	})
	slices.Sort(w.initial)
	w.initial = slices.Compact(w.initial)
	return w, cmp.Or(err, w.noteUndefined(nil))
}

func (w *walker) Notes() []string {
	notes := []string{"these figures are for runs that pick evenly among the initial states, and then among the calls and their outcomes; " +
		"odds check gives the least and the greatest"}
	for _, name := range w.instance.Thinned() {
		notes = append(notes, fmt.Sprintf("%s can be called in more than %d ways, so a run picks among the rows of a random covering array", name, eval.MostCalls))
	}
	return notes
}

func (w *walker) Holds(name string, state []byte) bool {
	if name == label.Init {
		_, found := slices.BinarySearch(w.initial, string(state))
		return found
	}
	return w.system.Holds(name, state)
}

func (w *walker) Walk(random *rand.Rand, v target.Visitor) error {
	w.state = append(w.state[:0], w.initial[random.IntN(len(w.initial))]...)
	for v.Visit(w.state, nil) {
		moves, leaves := 0, false
		w.thinning.Seed = random.Uint64()
		err := w.instance.Moves(w.state, w.thinning, func(_ int, next []byte) bool {
			moves++
			leaves = leaves || !bytes.Equal(next, w.state)
			if random.IntN(moves) == 0 {
				w.next = append(w.next[:0], next...)
			}
			return true
		})
		if err := cmp.Or(err, w.noteUndefined(nil), w.ctx.Err()); err != nil {
			return err
		}
		switch {
		case leaves:
			w.state, w.next = w.next, w.state
		case !w.instance.WasThinned():
			v.Stay(w.state, nil)
			return w.err
		}
	}
	return w.err
}

func (*walker) Chose() bool { return true }
