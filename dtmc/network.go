package dtmc

import (
	"context"
	"math"
	"slices"

	"github.com/odds/odds/internal/digraph"
	"github.com/odds/odds/internal/sys/huge"
)

// question sorts the runs of a chain by where they end: at a state where stop
// holds, in a bottom component, or at an unexplored state. Every query is one.
type question struct {
	from    int
	stop    func(state int32) bool
	classes int
	// class places a stopping state or a state of a bottom component. Unexplored
	// states make one more class, numbered classes.
	class func(state int32) (int, error)
}

// network is what graph analysis leaves of a question. A state that can end in
// only one class is settled, and stands for that class. The others are open.
type network struct {
	chain *Chain
	from  int32
	// open lists the open states by components, in topological order.
	open []int32
	// components are the components of several states, in that order.
	components []placeRange
	// place is an open state's index in open, or ^class for a settled one.
	place []int32
	// reached says which classes have positive probability.
	reached []bool
}

// A placeRange is open[first:end].
type placeRange struct{ first, end int32 }

const unplaced = math.MaxInt32

func (c *Chain) analyze(ctx context.Context, q question) (*network, error) {
	found, err := c.graph().Reachable(ctx, only(q.from), q.stop)
	if err != nil {
		return nil, err
	}
	n := &network{
		chain:   c,
		from:    int32(q.from),
		open:    huge.Make[int32](found.Len())[:0],
		place:   huge.Repeat[int32](unplaced, c.States()),
		reached: make([]bool, q.classes+1),
	}
	err = c.graph().ComponentsOf(ctx, found, q.stop, func(states []int32) error {
		place, err := n.soleClass(q, states)
		if place < 0 {
			n.reached[^place] = true
		} else if first := int32(len(n.open)); len(states) > 1 {
			n.components = append(n.components, placeRange{first, first + int32(len(states))})
		}
		for _, state := range states {
			n.place[state] = place
			if place >= 0 {
				n.open = append(n.open, state)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.Reverse(n.open)
	slices.Reverse(n.components)
	for i, component := range n.components {
		component = placeRange{int32(len(n.open)) - component.end, int32(len(n.open)) - component.first}
		n.components[i] = component
		digraph.Sort(n.open[component.first:component.end])
	}
	for i, state := range n.open {
		n.place[state] = int32(i)
	}
	return n, nil
}

// soleClass returns ^class for a component that can end in only that class, and
// otherwise 0. The components that it leads to have their places already.
func (n *network) soleClass(q question, states []int32) (int32, error) {
	if !q.stop(states[0]) {
		if n.chain.unexplored(states[0]) {
			return ^int32(q.classes), nil
		}
		only := int32(unplaced)
		for _, state := range states {
			for _, target := range n.chain.targets(state) {
				switch place := n.place[target]; {
				case place == unplaced: // inside the component
				case place >= 0 || only != unplaced && place != only:
					return 0, nil
				default:
					only = place
				}
			}
		}
		if only != unplaced {
			return only, nil
		}
	}
	class, err := q.class(states[0])
	return ^int32(class), err
}
