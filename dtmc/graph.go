package dtmc

import (
	"context"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/odds/odds/internal/sys/huge"
)

// checkEvery is the number of cheap steps between looks at a context.
const checkEvery = 1 << 12

// reach is a set of states, one bit each.
type reach []uint64

func (r reach) has(state int32) bool { return r[state>>6]&(1<<(state&63)) != 0 }

func (r reach) count() (states int) {
	for _, word := range r {
		states += bits.OnesCount64(word)
	}
	return states
}

// reachable finds what some states can reach, if a state where stop holds counts
// as having no transitions. It takes the rows in order wherever it can.
func (c *Chain) reachable(ctx context.Context, from iter.Seq[int], stop func(int32) bool) (reach, error) {
	found := make(reach, (c.States()+63)/64)
	for state := range from {
		found[state>>6] |= 1 << (state & 63)
	}
	if found.count() == c.States() {
		return found, nil
	}
	var passed []int32 // found after the sweep went by
	steps := 0
	for sweep := range int32(c.States()) {
		if !found.has(sweep) {
			continue
		}
		for passed = append(passed, sweep); len(passed) > 0; steps++ {
			if steps%checkEvery == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			state := passed[len(passed)-1]
			passed = passed[:len(passed)-1]
			if stop(state) {
				continue
			}
			for _, target := range c.targets(state) {
				if found.has(target) {
					continue
				}
				found[target>>6] |= 1 << (target & 63)
				if target < sweep {
					passed = append(passed, target)
				}
			}
		}
	}
	return found, nil
}

// components visits the strongly connected components that some states can reach,
// each after all those that it leads to. A state where stop holds counts as
// having no transitions. The states of a component come in a slice that is
// reused, and that visit may reorder.
func (c *Chain) components(ctx context.Context, from iter.Seq[int], stop func(int32) bool, visit func(states []int32) error) error {
	found, err := c.reachable(ctx, from, stop)
	if err != nil {
		return err
	}
	return c.componentsOf(ctx, found, stop, visit)
}

// componentsOf is components for a set that no transition leaves.
//
// Most transitions lead to a state that was found later. So searches start from
// the last state, which keeps them short and reads memory nearly in order.
func (c *Chain) componentsOf(ctx context.Context, states reach, stop func(int32) bool, visit func(states []int32) error) error {
	t := tarjan{chain: c, stop: stop, visit: visit, low: huge.Make[int32](c.States())}
	for i, word := range slices.Backward(states) {
		for word != 0 {
			last := bits.Len64(word) - 1
			word ^= 1 << last
			if start := int32(i<<6 + last); t.low[start] == unseen {
				if err := t.search(ctx, start); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// tarjan is Tarjan's algorithm in Pearce's one-array form, on an explicit stack.
type tarjan struct {
	chain   *Chain
	stop    func(int32) bool
	visit   func(states []int32) error
	low     []int32
	path    []frame // the states above the one in hand
	waiting []int32
	count   int32
	steps   int
}

type frame struct {
	state, index int32
	next         int // the transition to follow
}

const unseen, finished = 0, math.MaxInt32

func (t *tarjan) enter(state int32) frame {
	t.count++
	t.low[state] = t.count
	if t.stop(state) {
		return frame{state, t.count, t.chain.RowStart[state+1]}
	}
	return frame{state, t.count, t.chain.RowStart[state]}
}

func (t *tarjan) search(ctx context.Context, start int32) error {
	low, targets := t.low, t.chain.Target
	for top := t.enter(start); ; {
		t.steps++
		if t.steps%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		least, end := low[top.state], t.chain.RowStart[top.state+1]
		for ; top.next < end && low[targets[top.next]] != unseen; top.next++ {
			least = min(least, low[targets[top.next]])
		}
		low[top.state] = least
		if top.next < end {
			if len(t.path) == cap(t.path) {
				t.path = slices.Grow(t.path, 2*len(t.path)) // append's small steps leave much garbage
			}
			t.path = append(t.path, top)
			top = t.enter(targets[top.next])
			continue
		}
		t.waiting = append(t.waiting, top.state)
		if least == top.index {
			first := len(t.waiting)
			for first > 0 && low[t.waiting[first-1]] >= top.index {
				first--
				low[t.waiting[first]] = finished
			}
			if err := t.visit(t.waiting[first:]); err != nil {
				return err
			}
			t.waiting = t.waiting[:first]
		}
		if len(t.path) == 0 {
			return nil
		}
		top, t.path = t.path[len(t.path)-1], t.path[:len(t.path)-1]
	}
}

// sortStates puts a component in the order in which it was explored. That suits
// sweeps and the processor's cache, and makes like components look alike.
func sortStates(states []int32) {
	const few = 64
	least, most := slices.Min(states), slices.Max(states)
	words := int(most-least)/64 + 1
	if len(states) <= few || words > len(states) {
		slices.Sort(states)
		return
	}
	members := make(reach, words)
	for _, state := range states {
		members[(state-least)>>6] |= 1 << ((state - least) & 63)
	}
	states = states[:0]
	for i, word := range members {
		for ; word != 0; word &= word - 1 {
			states = append(states, least+int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
}

func only(state int) iter.Seq[int] { return slices.Values([]int{state}) }

// BottomComponents lists the strongly connected components that can be reached
// from the given states and never left, each in ascending order. Unexplored states are
// in none of them.
func (c *Chain) BottomComponents(ctx context.Context, from ...int) ([][]int, error) {
	for _, state := range from {
		if state < 0 || state >= c.States() {
			return nil, c.checkStart(state)
		}
	}
	if err := c.checkShape(); err != nil {
		return nil, err
	}
	var bottoms [][]int
	earlier := make([]bool, c.States())
	leaves := func(state int32) bool {
		targets, _ := c.row(state)
		return len(targets) == 0 || slices.ContainsFunc(targets, func(t int32) bool { return earlier[t] })
	}
	err := c.components(ctx, slices.Values(from), never, func(states []int32) error {
		if !slices.ContainsFunc(states, leaves) {
			bottom := make([]int, len(states))
			for i, state := range states {
				bottom[i] = int(state)
			}
			slices.Sort(bottom)
			bottoms = append(bottoms, bottom)
		}
		for _, state := range states {
			earlier[state] = true
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return bottoms, nil
}

func never(int32) bool { return false }
