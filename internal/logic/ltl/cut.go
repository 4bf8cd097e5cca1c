package ltl

import "math/big"

// Cut returns two formulas with no bound above horizon. The stronger implies f, and f
// implies the weaker. Both are f itself if it has no such bound.
func (l *Logic) Cut(f Formula, horizon int64) (stronger, weaker Formula) {
	c := cutter{l, big.NewRat(horizon, 1), map[Formula][2]Formula{}}
	return c.cut(f)
}

type cutter struct {
	*Logic
	horizon *big.Rat
	done    map[Formula][2]Formula
}

// cut relies on negation being only at atoms, which makes each operator monotone.
func (c cutter) cut(f Formula) (stronger, weaker Formula) {
	n := c.nodes[f]
	if n.kind < and {
		return f, f
	}
	if both, ok := c.done[f]; ok {
		return both[0], both[1]
	}
	strong, weak := n, n
	strong.left, weak.left = c.cut(n.left)
	strong.right, weak.right = c.cut(n.right)
	strong.window, weak.window = n.window.cut(c.horizon)
	if n.kind == release { // which asks more of a longer window
		strong.window, weak.window = weak.window, strong.window
	}
	stronger, weaker = c.rebuild(strong), c.rebuild(weak)
	c.done[f] = [2]Formula{stronger, weaker}
	return stronger, weaker
}

// cut returns a window inside w and one around it, neither with a bound above horizon.
func (w Window) cut(horizon *big.Rat) (inside, around Window) {
	inside, around = w, w
	if w.Upper != nil && w.Upper.Cmp(horizon) > 0 {
		inside.Upper, around.Upper, around.UpperOpen = horizon, nil, false
	}
	if w.Lower != nil && w.Lower.Cmp(horizon) > 0 {
		inside, around.Lower = Window{Meter: w.Meter, Upper: new(big.Rat), UpperOpen: true}, horizon // inside is empty
	}
	return inside, around
}
