package explorer

import (
	"iter"
	"math/big"
	"runtime/debug"
	"slices"
)

const noRow = -1

// A Graph is what an exploration found. States are numbered from 0 in the
// order met, the initial ones first. Callers must not change the bytes and
// fractions that it hands out.
type Graph struct {
	store      store
	fractions  fractionTable
	amounts    [][]*big.Rat // by payment; the first pays nothing
	names      []string     // of actions, each once; the first is empty
	initial    int
	rates      bool
	refusals   []Refusal // by ascending state
	stopped    error
	otherBytes int64 // bytes of amounts, names and refusals
	rows
}

// rows holds the edges, in the order in which states were expanded.
type rows struct {
	starts list[int] // by row, and one more: the first edge
	// While states are expanded in ascending order, a state's row is its own
	// number. After that they are permuted, and rowOf gives it.
	permuted bool
	rowOf    list[int32]
	targets  list[int32]
	probs    list[uint32] // indices into the fraction table
	payments list[uint32] // ends at the last edge that pays
	// marks has 0 for an edge that starts no action, and otherwise 1 + the index of the action's name.
	// It ends at the last mark, and the first edge of a row needs none unless its action has a name.
	marks list[uint32]
	// furtherActions counts the actions that are not the first of their row.
	furtherActions int
}

// A Refusal is a state that stands for paths that could not be modelled.
type Refusal struct {
	State int
	Cause error
}

// An Edge is a transition.
type Edge struct {
	Target      int
	Probability *big.Rat
	Rewards     []*big.Rat // as given to Pay, less trailing zeros
	Action      int        // counts from 0 in each state
	ActionName  string
}

func newGraph() *Graph {
	g := &Graph{
		store:     newStore(),
		fractions: fractionTable{small: map[[2]uint64]uint32{}, large: map[string]uint32{}},
		amounts:   [][]*big.Rat{nil},
		names:     []string{""},
	}
	g.starts.push(0)
	return g
}

// Len returns the number of states.
func (g *Graph) Len() int { return g.store.count }

// Transitions returns the number of edges.
func (g *Graph) Transitions() int { return g.targets.size }

// Initial returns the number of initial states. It is 0 only if the run was
// stopped before they were all found.
func (g *Graph) Initial() int { return g.initial }

// Stopped returns what ended the run early: ErrStateLimit, ErrByteLimit,
// ErrEnough or the context's cause. It is nil if the frontier ran out.
func (g *Graph) Stopped() error { return g.stopped }

// Refusals lists the states made by Successors.Refuse.
func (g *Graph) Refusals() []Refusal { return slices.Clone(g.refusals) }

// State returns the bytes of a state. It reports false for a state that the
// System did not make, such as a refusal.
func (g *Graph) State(state int) ([]byte, bool) {
	if g.store.isBlank(state) {
		return nil, false
	}
	return g.store.key(state), true
}

// Explored reports whether the edges of a state are known.
func (g *Graph) Explored(state int) bool {
	start, end := g.edgeRange(state)
	return start < end
}

// Edges yields the edges that leave a state, in the order first added.
func (g *Graph) Edges(state int) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		start, end := g.edgeRange(state)
		var edge Edge
		for i := start; i < end; i++ {
			if mark := g.marks.atOrZero(i); mark != 0 {
				edge.ActionName = g.names[mark-1]
				if i > start {
					edge.Action++
				}
			}
			edge.Target, edge.Probability, edge.Rewards = int(g.targets.at(i)), g.fractions.values[g.probs.at(i)], nil
			if i < g.payments.size {
				edge.Rewards = g.amounts[g.payments.at(i)]
			}
			if !yield(edge) {
				return
			}
		}
	}
}

// waits reports whether a state is yet to be expanded.
func (g *Graph) waits(state int) bool {
	return !g.store.isBlank(state) && (!g.permuted && state >= g.starts.size-1 || !g.Explored(state))
}

// allWaitFrom reports whether it is plain that state and all later ones wait.
func (g *Graph) allWaitFrom(state int) bool {
	return !g.permuted && state >= g.starts.size-1 && (len(g.refusals) == 0 || g.refusals[len(g.refusals)-1].State < state)
}

// freeze frees what only an exploration needs, and joins the lists that Chain
// can share. In a large graph each step has its garbage collected, so that the
// next can use that memory.
func (g *Graph) freeze(workers int) {
	const large = 256 << 20
	bytes := g.Bytes()
	g.store.freeze()
	if bytes >= large {
		debug.FreeOSMemory()
	}
	if g.permuted {
		return
	}
	for g.starts.size <= g.Len() {
		g.starts.push(g.targets.size)
	}
	if 0 < g.payments.size && g.payments.size < g.targets.size {
		g.payments.pushAt(g.targets.size-1, 0)
	}
	for _, join := range []func(int){g.starts.join, g.targets.join, g.probs.join, g.payments.join} {
		join(workers)
		if bytes >= large {
			debug.FreeOSMemory()
		}
	}
}

func (r *rows) edgeRange(state int) (start, end int) {
	row := state
	if r.permuted {
		row = noRow
		if state < r.rowOf.size {
			row = int(r.rowOf.at(state))
		}
	}
	if row == noRow || row+1 >= r.starts.size {
		return 0, 0
	}
	return r.starts.at(row), r.starts.at(row + 1)
}

func (r *rows) addEdge(edge edgeKey, weight uint32) {
	n := r.targets.size
	if edge.payment != 0 {
		r.payments.pushAt(n, edge.payment)
	}
	if n == r.targets.room || n == r.probs.room {
		r.targets.push(edge.target)
		r.probs.push(weight)
		return
	}
	r.targets.set(n, edge.target) // unlike push, this is inlined
	r.probs.set(n, weight)
	r.targets.size, r.probs.size = n+1, n+1
}

// startAction says that the next edge is the first of an action.
func (r *rows) startAction(name uint32) {
	further := r.targets.size > r.starts.at(r.starts.size-1)
	if further {
		r.furtherActions++
	}
	if further || name != 0 {
		r.marks.pushAt(r.targets.size, name+1)
	}
}

// endRow gives the edges added since the last row to state.
func (r *rows) endRow(state int) {
	row := r.starts.size - 1
	if !r.permuted && state >= row {
		for ; row < state; row++ { // skipped states get empty rows
			r.starts.push(r.starts.at(row))
		}
	} else {
		if !r.permuted {
			for i := range row {
				r.rowOf.push(int32(i))
			}
			r.permuted = true
		}
		for r.rowOf.size <= state {
			r.rowOf.push(noRow)
		}
		r.rowOf.set(state, int32(row))
	}
	r.starts.push(r.targets.size)
}

// closeAbsorbing gives a self-loop to each waiting state that absorbs.
func (g *Graph) closeAbsorbing(absorbing func([]byte) bool) {
	for state := range g.Len() {
		if g.waits(state) && absorbing(g.store.key(state)) {
			g.addEdge(edgeKey{target: int32(state)}, g.fractions.indexSmall(1, 1))
			g.endRow(state)
		}
	}
}

// restore takes back the rows added since a copy was made. They were only appended,
// but for their places in rowOf.
func (r *rows) restore(before rows) {
	*r = before
	for state := range r.rowOf.size {
		if int(r.rowOf.at(state)) >= r.starts.size-1 {
			r.rowOf.set(state, noRow)
		}
	}
}
