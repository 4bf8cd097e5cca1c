package liveness

import (
	"context"
	"fmt"
	"slices"
)

// A Witness shows that an abstraction is not weakly continuation-closed: once
// the system has done Prefix, the abstraction promises more than the system can
// do, and no continuation brings the two together again.
type Witness struct {
	Prefix   []string // actions of the system
	Spurious []string // abstract actions that seem possible next, and are not
}

// Closed reports whether the abstraction is weakly continuation-closed, with a
// witness if it is not. If it is, each property has the same verdict within
// fairness on the abstraction as on the system, where it is read on what the
// abstraction shows of a run. If not, only a failure carries over.
func (b *Behaviour) Closed() (Witness, bool) {
	if b.witness == nil {
		return Witness{}, true
	}
	return Witness{slices.Clone(b.witness.Prefix), slices.Clone(b.witness.Spurious)}, false
}

// A view pairs what is so after a prefix with what its image suggests, which is
// a state of Behaviour.fair.
type view struct{ actual, apparent int32 }

// findWitness looks for a prefix whose actual and apparent continuations differ
// after every abstract word. If a prefix is no witness, none of its own prefixes
// is one. So it is enough to try one from each bottom component of the views.
func (b *Behaviour) findWitness(ctx context.Context, concrete *graph, actions []string, image []letter) error {
	const job = "deciding whether the abstraction is weakly continuation-closed"
	prefixes, views, err := unfold(b.budget(ctx, job), []view{{}}, func(v view, add func(letter, view)) error {
		for _, e := range concrete.row(v.actual) {
			next := view{e.to, v.apparent}
			if image[e.letter] != hidden {
				next.apparent, _ = b.fair.follow(v.apparent, image[e.letter])
			}
			add(e.letter, next)
		}
		return nil
	})
	if err != nil {
		return err
	}
	suspects := prefixes.components().bottoms()

	// From here on, actual is a state of futures: the images of what can follow.
	s := newSubsets(b.budget(ctx, job), concrete, image)
	var origins numbering[set]
	var starts numbering[view]
	startOf := make([]int32, len(suspects))
	for i, suspect := range suspects {
		startOf[i] = starts.of(view{origins.of(s.closure(views[suspect].actual)), views[suspect].apparent})
		if err := s.check(0); err != nil {
			return err
		}
	}
	futures, _, err := unfold(s.budget, origins.keys, s.expand)
	if err != nil {
		return err
	}
	both, pairs, err := unfold(b.budget(ctx, job), starts.keys, func(v view, add func(letter, view)) error {
		for _, e := range futures.row(v.actual) {
			apparent, _ := b.fair.follow(v.apparent, e.letter)
			add(e.letter, view{e.to, apparent})
		}
		return nil
	})
	if err != nil {
		return err
	}
	// What is actual is apparent too, so the rows differ just when their lengths do.
	overstates := func(state int32) bool { return len(both.row(state)) < len(b.fair.row(pairs[state].apparent)) }
	parts := both.components()
	differ := parts.reaching(overstates)
	converge := parts.reaching(func(state int32) bool { return !differ[state] })
	i := slices.IndexFunc(startOf, func(start int32) bool { return !converge[start] })
	if i < 0 {
		return nil
	}

	prefix, _ := prefixes.shortest(0, func(state int32) bool { return state == suspects[i] })
	shared, end := both.shortest(startOf[i], overstates)
	extra, _ := missing(b.fair.row(pairs[end].apparent), both.row(end))
	b.witness = &Witness{actionsOf(prefixes.word(prefix), actions), actionsOf(append(both.word(shared), extra), b.actions)}
	b.notes = append(b.notes, fmt.Sprintf("the abstraction is not weakly continuation-closed, so a verdict that a property holds within fairness "+
		"does not carry over to the system: after [%s] it allows [%s], which the system does not, and the two never agree again",
		spell(b.witness.Prefix), spell(b.witness.Spurious)))
	return nil
}

// missing returns the first letter of a sorted row that a part of it lacks.
func missing(whole, part []edge) (letter, bool) {
	for i, e := range whole {
		if i == len(part) || part[i].letter != e.letter {
			return e.letter, true
		}
	}
	return 0, false
}
