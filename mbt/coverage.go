package mbt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/odds/odds/internal/sys/ordered"
	"github.com/odds/odds/mbt/internal/event"
)

// exploreAll opens the nodes within the horizon, and returns them if they are the whole model.
func (r *run) exploreAll() map[*node]bool {
	everything := lookahead{graph: r.graph, from: r.roots(), passable: func(e *edge) bool { return e.Allowed() }, wanted: func(*node) *edge { return nil }}
	everything.search(r.Horizon)
	if everything.cut {
		return nil
	}
	nodes := make(map[*node]bool, len(everything.met))
	for _, n := range everything.met {
		nodes[n] = true
	}
	return nodes
}

func (r *run) coverage() Coverage {
	c := Coverage{Labels: map[string]int{}, Unseen: []string{}, Unsent: []string{}}
	whole, transitions := r.exploreAll(), 0
	for _, n := range r.nodes {
		if whole != nil && !whole[n] {
			continue // a broken Should, or a scenario, may have led outside
		}
		if n.visited {
			c.States.Covered++
		}
		for _, e := range n.edges {
			if e.Allowed() {
				transitions++
			}
			if e.Allowed() && e.taken {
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
		if variant.action.Kind == Output {
			ratio, missing = &c.Outputs, &c.Unseen
		}
		if variant.action.Kind == Hidden || !variant.allowed {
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
	for i, l := range r.Labels {
		if !l.Invariant {
			c.Labels[l.Name] = r.reached[i]
		}
	}
	return c
}

// absent lists the kinds of reply that are allowed, but never came.
func (r *run) absent() []string {
	kinds := []string{}
	var titles []string
	for _, a := range r.Actions {
		titles = ordered.Append(titles, a.Titled(a.Name))
	}
	for _, name := range titles {
		allowed, seen := r.variants.replies(name)
		if len(allowed) > 0 && len(seen) == 0 {
			kinds = append(kinds, name)
			continue
		}
		fixed, _ := r.classes.replies(name)
		for _, param := range paramNames(allowed) {
			for _, lack := range lacks(param, column(allowed, param), column(seen, param), column(fixed, param)) {
				kinds = append(kinds, name+" "+lack)
			}
		}
	}
	return kinds
}

// lacks says in which ways a parameter of an output never came. Each of its fixed strings
// counts as a kind of reply, as a status does, but a number is only data.
func lacks(param string, allowed, seen, fixed map[Value]bool) (ways []string) {
	var none Value
	if allowed[none] && !seen[none] {
		ways = append(ways, "without "+param)
	}
	came := slices.DeleteFunc(slices.Collect(maps.Keys(seen)), func(v Value) bool { return v == none })
	missing := slices.DeleteFunc(slices.Collect(maps.Keys(allowed)), func(v Value) bool { return v == none || seen[v] })
	switch {
	case len(came) == 0:
		return append(ways, "with "+param)
	case len(came) == 1 && len(missing) > 0:
		return append(ways, fmt.Sprintf("with %s other than %s", param, came[0]))
	}
	for _, value := range missing {
		if event.KindOf(value) == event.TextValue && fixed[value] {
			ways = append(ways, fmt.Sprintf("with %s=%s", param, value))
		}
	}
	slices.Sort(ways)
	return ways
}

// replies lists the parameters of the classes of one output.
func (p *partition) replies(name string) (allowed, seen []Args) {
	for _, c := range p.list {
		if c.action.Kind != Output || c.action.Titled(c.event.Action) != name {
			continue
		}
		if c.allowed {
			allowed = append(allowed, event.Given(c.event.Params))
		}
		if c.seen {
			seen = append(seen, event.Given(c.event.Params))
		}
	}
	return allowed, seen
}

func paramNames(list []Args) (names []string) {
	for _, args := range list {
		for _, arg := range args {
			names = ordered.Append(names, arg.Name)
		}
	}
	return names
}

// column is the set of a parameter's values. It has the zero Value where some lack the parameter.
func column(list []Args, param string) map[Value]bool {
	values := map[Value]bool{}
	for _, args := range list {
		value, _ := Event{Params: args}.Value(param)
		values[value] = true
	}
	return values
}

// unsent lists the names of the inputs of which no event was sent.
func (r *run) unsent() []string {
	return slices.DeleteFunc(r.ActionNames(), func(name string) bool {
		return r.KindOf(name) != Input || r.usages[name].seen || r.Callers > 1 && r.Named(name).IsWait
	})
}
