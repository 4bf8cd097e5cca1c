package ltl

import (
	"encoding/binary"
	"math/big"
)

// A Monitor follows formulas along single runs, and remembers each move that it
// has worked out. A letter has 1 for each atom that holds in a state, and else 0.
type Monitor struct {
	*Logic
	moves map[string]Formula
	key   []byte
}

// NewMonitor returns a Monitor for the formulas of l.
func NewMonitor(l *Logic) *Monitor { return &Monitor{Logic: l, moves: map[string]Formula{}} }

// Full reports whether the Monitor remembers so much that it should be replaced.
func (m *Monitor) Full() bool { return len(m.moves)+len(m.nodes) > maxNodes }

// Glance returns True or False if a state settles f whatever follows it, and else f.
func (m *Monitor) Glance(f Formula, letter []byte) (Formula, error) {
	if f <= True {
		return f, nil
	}
	m.begin('?', f, letter)
	if known, ok := m.moves[string(m.key)]; ok {
		return known, nil
	}
	worst, best := m.progression(letter), m.progression(letter)
	best.optimistic = true
	if verdict := worst.remainder(f); verdict == best.remainder(f) {
		f = verdict
	}
	m.moves[string(m.key)] = f
	return f, worst.err
}

// Move returns what remains of f after a move from a state. It has a cost for
// each meter, with nil for 0.
func (m *Monitor) Move(f Formula, letter []byte, costs []*big.Rat) (Formula, error) {
	if f <= True {
		return f, nil
	}
	m.begin('>', f, letter)
	for _, cost := range costs {
		if cost != nil {
			m.key = appendInteger(m.key, cost.Num())
			if !cost.IsInt() {
				m.key = appendInteger(append(m.key, '/'), cost.Denom())
			}
		}
		m.key = append(m.key, ' ')
	}
	if known, ok := m.moves[string(m.key)]; ok {
		return known, nil
	}
	p := m.progression(letter)
	p.cost = func(meter int) *big.Rat { return costOf(costs, meter) }
	f = p.remainder(f)
	m.moves[string(m.key)] = f
	return f, p.err
}

func appendInteger(key []byte, n *big.Int) []byte {
	key = binary.AppendUvarint(append(key, '#'), uint64(len(n.Bits())))
	for _, word := range n.Bits() {
		key = binary.AppendUvarint(key, uint64(word))
	}
	return key
}

func (m *Monitor) begin(tag byte, f Formula, letter []byte) {
	m.key = append(binary.AppendUvarint(append(m.key[:0], tag), uint64(f)), letter...)
}

func (m *Monitor) progression(letter []byte) *progression {
	return &progression{Logic: m.Logic, holds: func(atom int) bool { return letter[atom] == 1 }}
}

func costOf(costs []*big.Rat, meter int) *big.Rat {
	switch {
	case meter == Steps:
		return big.NewRat(1, 1)
	case costs[meter] == nil:
		return new(big.Rat)
	}
	return costs[meter]
}

// Forever reports whether f holds of a run that repeats one move for ever. All
// its suffixes are alike, so each part of f is true at all times or at none.
func (m *Monitor) Forever(f Formula, letter []byte, costs []*big.Rat) bool {
	known := map[Formula]bool{False: false, True: true}
	var holds func(Formula) bool
	holds = func(f Formula) bool {
		result, ok := known[f]
		if ok {
			return result
		}
		switch n := m.nodes[f]; n.kind {
		case atom, notAtom:
			result = (letter[n.left] == 1) == (n.kind == atom)
		case and:
			result = holds(n.left) && holds(n.right)
		case or:
			result = holds(n.left) || holds(n.right)
		case until:
			result = holds(n.right) && (n.window.started() || holds(n.left) && n.window.met(costs))
		case release:
			result = holds(n.right) || !n.window.started() && (holds(n.left) || !n.window.met(costs))
		}
		known[f] = result
		return result
	}
	return holds(f)
}

// met reports whether some number of equal moves ends in a window that has not started.
func (w Window) met(costs []*big.Rat) bool {
	cost := costOf(costs, w.Meter)
	if cost.Sign() == 0 {
		return false
	}
	ratio := new(big.Rat).Quo(w.Lower, cost)
	moves := ratio.SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
	w = w.after(moves.Mul(moves, cost))
	if !w.started() {
		w = w.after(cost)
	}
	return !w.over()
}
