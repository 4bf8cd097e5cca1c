package explorer

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/search"
)

const (
	noState = -1
	// shortAction is the longest action that is searched by scanning it, which
	// beats the cache miss of an index.
	shortAction = 8
	// longRow is how many edges of one row may go by without a count of bytes.
	longRow = 16
)

// Successors collects the edges that leave one state. Its methods copy what
// they are given, and only Stopped may be called from another goroutine.
type Successors struct {
	graph   *Graph
	options Options

	recorder *recorder  // set for a fork, which has nothing else but stopped
	ahead    *lookahead // may be nil

	stopped   *atomic.Bool
	limit     error // the limit that was met, or ErrEnough
	abandoned bool  // the run is over before its time
	failure   error // from misuse or from Review

	waiting int          // states in the frontier
	sizer   search.Sizer // the frontier, if it is one
	jumps   roughJumps

	source       int // the state in hand
	known        int // how many states there were before its row
	knownAmounts int // likewise
	row          []entry
	actions      []actionStart
	first        int // where in row the action in hand starts
	payment      uint32

	// Long actions are indexed. A stale position is harmless: it is checked
	// against the row.
	indexed      int         // the row is indexed up to here
	position     list[int32] // by target, for edges that pay nothing
	paidPosition map[edgeKey]int32

	refusals   int
	refusedBy  map[string]int // by the cause's message
	payments   map[string]uint32
	paymentKey []byte
	names      map[string]uint32
}

type edgeKey struct {
	target  int32
	payment uint32
}

type actionStart struct {
	edge int    // an offset into the row
	name uint32 // an index into Graph.names
}

type entry struct {
	edgeKey
	probability rational.Weight
}

func newSuccessors(graph *Graph, options Options) *Successors {
	sizer, _ := options.Frontier.(search.Sizer)
	return &Successors{
		stopped: new(atomic.Bool), sizer: sizer, jumps: roughJumps{graph: graph}, graph: graph, options: options,
		refusedBy: map[string]int{}, payments: map[string]uint32{"": 0}, names: map[string]uint32{},
	}
}

// Add adds probability num/den of moving to target. Edges of one action with
// equal targets and rewards merge. Probability 0 adds nothing.
func (s *Successors) Add(target []byte, num, den uint64) {
	if den == 0 || num > den {
		s.fail(fmt.Errorf("%d/%d is not a probability", num, den))
	} else if num > 0 && s.recorder != nil {
		s.recordAdd(target, num, den)
	} else if num > 0 {
		s.addHashed(target, s.graph.store.seed.hash(target), num, den)
	}
}

// addHashed reports false if the store is full.
func (s *Successors) addHashed(target []byte, hash uint32, num, den uint64) bool {
	state, ok := s.graph.store.intern(target, hash, s.options.MaxStates)
	if !ok {
		s.stopFull()
		return false
	}
	s.addEdge(state, rational.Weight{Num: num, Den: den})
	return true
}

// AddRat is Add for a fraction of any size.
func (s *Successors) AddRat(target []byte, p *big.Rat) {
	if !s.isPositive(p) {
		return
	}
	if w := rational.WeightOf(p); w.Large == nil {
		s.Add(target, w.Num, w.Den)
		return
	}
	s.addLarge(target, new(big.Rat).Set(p))
}

// addLarge keeps its fraction.
func (s *Successors) addLarge(target []byte, owned *big.Rat) {
	if s.recorder != nil {
		target := slices.Clone(target)
		s.record(edgeCall, len(target)+int(ratBytes(owned)), func(out *Successors) { out.addLarge(target, owned) })
		return
	}
	state, ok := s.graph.store.intern(target, s.graph.store.seed.hash(target), s.options.MaxStates)
	if !ok {
		s.stopFull()
		return
	}
	s.addEdge(state, rational.WeightOf(owned))
}

// Refuse adds probability p that cannot be modelled. It leads to a state that
// stays unexplored and remembers cause. Causes with equal messages share a state.
func (s *Successors) Refuse(p *big.Rat, cause error) {
	if cause == nil {
		s.fail(errors.New("a refusal has no cause"))
	}
	if !s.isPositive(p) || s.Stopped() {
		return
	}
	owned := new(big.Rat).Set(p)
	if s.recorder != nil {
		s.record(edgeCall, int(ratBytes(p)), func(out *Successors) { out.Refuse(owned, cause) })
		return
	}
	message := cause.Error()
	state, ok := s.refusedBy[message]
	if !ok {
		if s.graph.Len() >= s.options.MaxStates {
			s.stopFull()
			return
		}
		state = s.graph.store.addBlank()
		s.refusedBy[message] = state
		s.graph.otherBytes += int64(len(message)) + mapEntryBytes
		s.graph.refusals = append(s.graph.refusals, Refusal{state, cause})
	}
	s.addEdge(state, rational.WeightOf(owned))
	s.refusals++
	if s.options.Review != nil && s.source != noState && s.refusals&(s.refusals-1) == 0 {
		s.review()
	}
}

// Action starts a further action, whose probabilities sum to 1 by themselves,
// and clears Pay. Edges added before any call form an action with no name, so
// a Markov chain never calls it.
func (s *Successors) Action(name string) {
	if s.recorder != nil {
		s.recordAction(name)
	} else {
		s.addAction(s.intern(name))
	}
}

func (s *Successors) addAction(name uint32) {
	if len(s.actions) == 0 && len(s.row) > 0 {
		s.actions = append(s.actions, actionStart{})
	}
	s.actions = append(s.actions, actionStart{len(s.row), name})
	s.startAction()
}

// intern returns the index of an action's name, which is stored only once.
func (s *Successors) intern(name string) uint32 {
	if name == "" {
		return 0
	}
	index, ok := s.names[name]
	if !ok {
		g := s.graph
		index = uint32(len(g.names))
		g.names = append(g.names, name)
		g.otherBytes += allocated(int64(len(name))) + mapEntryBytes
		s.names[name] = index
	}
	return index
}

// Pay sets what the edges added next earn, one amount for each kind of reward.
// It lasts until the next Pay, action or state. Nil and missing amounts are 0.
func (s *Successors) Pay(amounts []*big.Rat) {
	for len(amounts) > 0 && isZero(amounts[len(amounts)-1]) {
		amounts = amounts[:len(amounts)-1]
	}
	key := s.paymentKey[:0]
	for _, amount := range amounts {
		key = appendAmount(key, amount)
	}
	s.paymentKey = key
	if s.recorder != nil {
		s.recordPay(key, amounts)
		return
	}
	payment, ok := s.payments[string(key)]
	if !ok {
		owned := copyAmounts(amounts)
		for _, amount := range owned {
			s.graph.otherBytes += ratBytes(amount)
		}
		s.graph.otherBytes += huge.Held(owned) + allocated(int64(len(key))) + mapEntryBytes
		payment = uint32(len(s.graph.amounts))
		s.graph.amounts = append(s.graph.amounts, owned)
		s.payments[string(key)] = payment
	}
	s.payment = payment
}

// Stopped reports whether the run is over. A System polls it in a long
// expansion and returns; the half-built row, and any error, are dropped.
func (s *Successors) Stopped() bool { return s.stopped.Load() }

func (s *Successors) isPositive(p *big.Rat) bool {
	if p.Sign() < 0 || p.Num().Cmp(p.Denom()) > 0 {
		s.fail(fmt.Errorf("%s is not a probability", p.RatString()))
		return false
	}
	return p.Sign() > 0
}

func (s *Successors) fail(err error) {
	if s.failure == nil {
		s.failure = err
	}
	s.stopped.Store(true)
}

func (s *Successors) stopFull() {
	s.limit = ErrStateLimit
	s.stopped.Store(true)
}

// addEdge adds to the edge to state, or starts one.
func (s *Successors) addEdge(state int, p rational.Weight) {
	key := edgeKey{int32(state), s.payment}
	if len(s.row)-s.first <= shortAction {
		for i := s.first; i < len(s.row); i++ {
			if s.row[i].edgeKey == key {
				s.row[i].probability = s.row[i].probability.Add(p)
				return
			}
		}
	} else if i := s.lookUp(key); i >= s.first && i < len(s.row) && s.row[i].edgeKey == key {
		s.row[i].probability = s.row[i].probability.Add(p)
		return
	}
	s.row = append(huge.Grow(s.row, 1), entry{key, p})
	if len(s.row)%longRow == 0 && (s.options.MaxBytes > 0 || len(s.row)%(64*longRow) == 0) {
		s.publish()
	}
}

func (s *Successors) lookUp(key edgeKey) int {
	for s.position.size < s.graph.Len() {
		s.position.push(0)
	}
	for ; s.indexed < len(s.row); s.indexed++ {
		edge := s.row[s.indexed].edgeKey
		if edge.payment == 0 {
			s.position.set(int(edge.target), int32(s.indexed))
			continue
		}
		if s.paidPosition == nil {
			s.paidPosition = map[edgeKey]int32{}
		}
		s.paidPosition[edge] = int32(s.indexed)
	}
	if key.payment == 0 {
		return int(s.position.at(int(key.target)))
	}
	return int(s.paidPosition[key])
}
