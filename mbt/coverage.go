package mbt

import (
	"fmt"
	"slices"
)

// survey opens the nodes within the horizon, and returns them if they are the whole model.
func (r *run) survey() map[*node]*edge {
	everything := lookahead{atlas: r.atlas, from: []*node{r.root()}, passable: func(e *edge) bool { return e.allowed() }, wanted: func(*node) *edge { return nil }}
	if _, whole := everything.search(r.Horizon); !whole {
		return nil
	}
	return everything.via
}

func (r *run) coverage() Coverage {
	c := Coverage{Labels: map[string]int{}, Unseen: []string{}, Unsent: []string{}}
	whole, transitions := r.survey(), 0
	for _, n := range r.nodes {
		if _, inside := whole[n]; whole != nil && !inside {
			continue // a broken Should, or a scenario, may have led outside
		}
		if n.visited {
			c.States.Covered++
		}
		for _, e := range n.edges {
			if e.allowed() {
				transitions++
			}
			if e.allowed() && e.taken {
				c.Transitions.Covered++
			}
		}
	}
	if whole != nil {
		c.States.Total, c.Transitions.Total = len(whole), transitions
		c.Dead = slices.DeleteFunc(r.unsent(), func(name string) bool {
			return slices.ContainsFunc(r.classes.list, func(c *class) bool { return c.event.Action == name })
		})
	}
	for _, variant := range r.variants.list {
		ratio, missing := &c.Inputs, &c.Unsent
		if variant.kind == Output {
			ratio, missing = &c.Outputs, &c.Unseen
		}
		if variant.kind == Hidden || !variant.allowed {
			continue
		}
		ratio.Total++
		if variant.seen {
			ratio.Covered++
		} else {
			*missing = append(*missing, variant.name)
		}
	}
	slices.Sort(c.Unseen)
	slices.Sort(c.Unsent)
	c.Absent = r.absent()
	for i, l := range r.labels {
		if !l.invariant {
			c.Labels[l.name] = r.reached[i]
		}
	}
	return c
}

// absent lists the kinds of reply that are allowed, but never came.
func (r *run) absent() []string {
	kinds := []string{}
	for _, name := range r.actionNames() {
		var allowed, seen []Args
		for _, variant := range r.variants.list {
			if variant.kind != Output || variant.event.Action != name {
				continue
			}
			if variant.allowed {
				allowed = append(allowed, variant.event.Params)
			}
			if variant.seen {
				seen = append(seen, variant.event.Params)
			}
		}
		if len(seen) == 0 && len(allowed) > 0 {
			kinds = append(kinds, name)
		}
		for _, arg := range constants(seen) {
			differs := func(other Arg) bool { return other.Name == arg.Name && other.Value != arg.Value }
			if slices.ContainsFunc(allowed, func(args Args) bool { return slices.ContainsFunc(args, differs) }) {
				kinds = append(kinds, fmt.Sprintf("%s with %s other than %s", name, arg.Name, arg.Value))
			}
		}
	}
	return kinds
}

// constants returns the parameters that have one value in all of a list.
func constants(list []Args) Args {
	if len(list) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(list[0]), func(arg Arg) bool {
		return slices.ContainsFunc(list, func(args Args) bool { return !slices.Contains(args, arg) })
	})
}

// unsent lists the names of the inputs of which no event was sent.
func (r *run) unsent() []string {
	return slices.DeleteFunc(r.actionNames(), func(name string) bool { return r.kindOf(name) != Input || r.usages[name].seen })
}
