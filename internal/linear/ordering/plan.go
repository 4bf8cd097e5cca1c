// Package ordering plans the elimination of a sparse system: it finds an order
// that creates few new entries, and groups the steps into dense blocks.
package ordering

// Plan says how to eliminate a system. States are named by their positions in Order.
type Plan struct {
	Order []int32
	// Fronts form a forest, listed in postorder. Their pivots are the
	// positions 0, 1, 2, and so on.
	Fronts []Front
}

// Front is a run of states that are eliminated together in one dense matrix.
type Front struct {
	// Members are the pivots and then the later states that they touch, ascending.
	Members  []int32
	Pivots   int32
	Children int32
}

// Entries counts for each pivot its row, its column, its exit and itself.
func (f Front) Entries() int { return int(f.Pivots) * (2*len(f.Members) - int(f.Pivots) + 1) }

// Dense returns the plan that takes all states in one front.
func Dense(states int) *Plan {
	order := make([]int32, states)
	for i := range order {
		order[i] = int32(i)
	}
	return &Plan{Order: order, Fronts: []Front{{Members: order, Pivots: int32(states)}}}
}

// Entries returns the number of entries in the factors.
func (p *Plan) Entries() int {
	total := 0
	for _, f := range p.Fronts {
		total += f.Entries()
	}
	return total
}
