package mdp

import (
	"context"
	"slices"
)

// collapsed is a component in which each end component that is free to move in has become
// one node. Those come first. No row leads only to its own node.
type collapsed struct {
	*region
	merged []merged
	stays  []stay
	mixed  []int32 // a state of each end component that has both gains and losses
	cyclic bool    // there were end components
}

// merged is an end component that has become one node.
type merged struct {
	*region
	unbounded bool // going round in it gains as much as one likes
}

// A stay is an end component in which a run may remain for ever. Its row leads to an exit
// named after its first state, which must be given the value of remaining.
type stay struct {
	*region
	node int32
}

func (q *question) collapse(ctx context.Context, states, index []int32) (*collapsed, error) {
	if known := q.plan.collapsed[states[0]]; known != nil {
		own, region := *known, *known.region // Other workers may be solving it too.
		own.region, region.index = &region, nil
		return &own, nil
	}
	whole, err := extract(ctx, q.Model, q.plan.sweepOrder(q.Model, states, index), index)
	if err != nil {
		return nil, err
	}
	components, err := whole.endComponents(ctx, anyRow)
	if err != nil {
		return nil, err
	}
	c := &collapsed{region: whole, cyclic: len(components) > 0}
	for _, component := range components {
		if err := q.merge(ctx, c, component); err != nil {
			return nil, err
		}
	}
	if c.cyclic {
		c.region = c.quotient(whole, index, uint32(len(q.Model.Fractions)))
	}
	if q.plan.collapsed != nil {
		c.findEntries()
		q.plan.collapsed[states[0]] = c
	}
	return c, nil
}

// merge records what becomes of a maximal end component.
func (q *question) merge(ctx context.Context, c *collapsed, component *region) error {
	if q.query == UntilStopped && q.Optimum == Greatest {
		stays, err := q.fairParts(ctx, component)
		if len(stays) > 0 {
			c.add(merged{region: component}, stays)
		}
		if len(stays) > 0 || err != nil {
			return err
		}
	}
	gains, losses := q.regionSigns(component)
	parts := []*region{component}
	var err error
	switch {
	case gains && losses:
		c.mixed = append(c.mixed, component.states[0])
		return nil
	case losses:
		parts, err = component.endComponents(ctx, func(row int32) bool { return q.isFree(component, row) })
	}
	for _, part := range parts {
		var stays []*region
		if q.query != UntilStopped && err == nil {
			stays, err = q.fairParts(ctx, part)
		}
		c.add(merged{part, gains}, stays)
	}
	return err
}

func (c *collapsed) add(m merged, stays []*region) {
	for _, part := range stays {
		c.stays = append(c.stays, stay{part, int32(len(c.merged))})
	}
	c.merged = append(c.merged, m)
}

func (q *question) rowSigns(r *region, row int32) (gains, losses bool) {
	if !q.addsPay() || r.source[row] < 0 {
		return false, false
	}
	return q.paySigns(q.stateOf(r, row), r.source[row])
}

// stateOf returns the state of the model that has a row. In a merged node it may be any member.
func (q *question) stateOf(r *region, row int32) int32 {
	state, source := r.states[r.owner[row]], r.source[row]
	if first, end := q.Model.Rows(int(state)); first <= source && source < end {
		return state
	}
	return ownerOf(q.Model, source)
}

func (q *question) isFree(r *region, row int32) bool {
	gains, losses := q.rowSigns(r, row)
	return !gains && !losses
}

// quotient builds the region. It borrows index as extract does. Certain is the index of probability 1.
func (c *collapsed) quotient(whole *region, index []int32, certain uint32) *region {
	defer numbered(whole.states, index)()
	class, members := unchosen(whole.nodes()), make([]int32, 0, whole.nodes())
	for node, m := range c.merged {
		for _, state := range m.states {
			class[index[state]], members = int32(node), append(members, index[state])
		}
	}
	nodes := int32(len(c.merged))
	for node := range whole.nodes() {
		if class[node] == none {
			class[node], members = nodes, append(members, node)
			nodes++
		}
	}
	q := newRegion(int(nodes), len(whole.source)+len(c.stays), len(whole.target)+len(c.stays))
	stays := 0
	for node := range nodes {
		state := whole.states[members[0]]
		for ; len(members) > 0 && class[members[0]] == node; members = members[1:] {
			for row, end := whole.group(members[0]); row < end; row++ {
				if slices.ContainsFunc(whole.targets(row), func(target int32) bool { return target < 0 || class[target] != node }) {
					q.copyRow(whole, row, class)
				}
			}
		}
		for ; stays < len(c.stays) && c.stays[stays].node == node; stays++ {
			q.target = append(q.target, ^c.stays[stays].states[0])
			q.endRow(^stays, []uint32{certain})
		}
		q.endNode(state)
	}
	return q
}
