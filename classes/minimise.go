package classes

import (
	"context"
	"slices"

	"github.com/odds/odds/classes/internal/model"
)

const (
	maxPairs    = 100_000 // that closestPair weighs
	maxHalvings = 64
)

// A pair is two inputs of one row whose outputs are not equivalent.
type pair [2]Observation

// closestPair picks inputs with the two outputs that differ in the fewest parameters.
func closestPair(observations []Observation, outputs []Output) (best pair) {
	var sides [2][]Observation
	for _, o := range observations {
		if side := slices.IndexFunc(outputs, func(output Output) bool { return identical(output, o.Output) }); side >= 0 {
			sides[side] = append(sides[side], o)
		}
	}
	least := len(observations[0].Input.names) + 1
	for _, a := range sides[0][:min(len(sides[0]), 1+maxPairs/len(sides[1]))] {
		for _, b := range sides[1] {
			if distance := len(a.Input.differences(b.Input)); distance < least {
				best, least = pair{a, b}, distance
			}
			if least == 1 {
				return best
			}
		}
	}
	return best
}

// minimise brings a pair together: first in the number of parameters that
// differ, and then, if that is one, in its two values.
func (t *tester) minimise(ctx context.Context, r row, p *pair) error {
	for {
		moved, err := t.tryBetween(ctx, r, p, p.crossovers(t.model))
		if err != nil {
			return err
		} else if !moved {
			break
		}
	}
	differing := p[0].Input.differences(p[1].Input)
	// Closing in on a timeout would wait for it again and again.
	if len(differing) != 1 || p[0].Output.Ending == timedOut || p[1].Output.Ending == timedOut {
		return nil
	}
	for range maxHalvings {
		i := differing[0]
		middle, ok := model.Midpoint(p[0].Input.values[i], p[1].Input.values[i])
		if !ok {
			break
		}
		if moved, err := t.tryBetween(ctx, r, p, []Input{p[0].Input.with(i, middle)}); !moved {
			return err
		}
	}
	return nil
}

// crossovers lists the inputs that are one of the pair, but for a group or a
// parameter that they take from the other. Each is nearer to both than they are
// to each other.
func (p pair) crossovers(m *Model) (inputs []Input) {
	add := func(first, count int) {
		for side := range p {
			own, other := p[side].Input, p[1-side].Input
			if crossover := own.with(first, other.values[first:first+count]...); crossover.differences(own) != nil && crossover.differences(other) != nil {
				inputs = append(inputs, crossover)
			}
		}
	}
	differing := p[0].Input.differences(p[1].Input)
	for _, g := range m.groups {
		if len(g.Names) > 1 {
			add(g.First, len(g.Names))
		}
	}
	for _, i := range differing {
		add(i, 1)
	}
	return inputs
}

// tryBetween replaces one side of the pair with the first candidate that is in
// the row's classes and still differs from the other side.
func (t *tester) tryBetween(ctx context.Context, r row, p *pair, candidates []Input) (moved bool, _ error) {
	for _, in := range candidates {
		if !r.contains(in) {
			continue
		}
		between, err := t.observe(ctx, in)
		if isUndecided(err) {
			continue
		}
		for side := 0; side < len(p) && err == nil; side++ {
			moved, err = t.differ(ctx, p[side].Output, between.Output)
			if moved && err == nil {
				p[1-side] = between
				return true, nil
			}
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}
