package ltl

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/label"
)

// Limits on a product, which keep it to a few gigabytes.
const (
	maxStates = 1 << 25
	maxNodes  = 1 << 19
)

var errSize = fmt.Errorf("the path formula needs more than %d states or %d different remainders; try a smaller bound", maxStates, maxNodes)

// A Goal is a formula that runs from some states are to satisfy, with what it can
// see of their model.
type Goal struct {
	Logic   *Logic
	Formula Formula
	From    *label.Set
	Atoms   []*label.Set
	Meters  []dtmc.Reward // with no negative amount
}

// A Product describes the states of a product. With probability 1, a run of it reaches
// Accepted if it satisfies the formula and Rejected if not, unless it meets an unexplored state.
type Product struct {
	Start              []int32 // for each state in From, its state in the product
	Origin             []int32 // the reverse, for each state of the product; -1 for the two verdicts
	Accepted, Rejected *label.Set
}

type pair struct {
	state   int32
	formula Formula
}

// A move is all that a formula can see of a transition.
type move struct {
	formula       Formula
	letter, price int32
}

type builder struct {
	*Logic
	chain           *dtmc.Chain
	atoms           []*label.Set
	meters          []dtmc.Reward
	letters, prices []int32 // classes of states by atoms, and of transitions by costs
	remainders      map[move]Formula
	err             error
}

// OnChain builds the product with a Markov chain.
func (g Goal) OnChain(ctx context.Context, model *dtmc.Chain) (*dtmc.Chain, *Product, error) {
	b := &builder{Logic: g.Logic, chain: model, atoms: g.Atoms, meters: g.Meters, remainders: map[move]Formula{}}
	b.classify()
	pairs := []pair{{-1, False}, {-1, True}}
	numbers := map[pair]int32{}
	number := func(p pair) int32 {
		if p.formula <= True {
			return int32(p.formula)
		}
		n, ok := numbers[p]
		if !ok {
			n = int32(len(pairs))
			pairs, numbers[p] = append(pairs, p), n
		}
		return n
	}
	certain := uint32(len(model.Fractions))
	chain := &dtmc.Chain{RowStart: []int{0}, Fractions: append(model.Fractions[:certain:certain], big.NewRat(1, 1))}
	link := func(target int32, prob uint32) {
		chain.Target, chain.Prob = append(chain.Target, target), append(chain.Prob, prob)
	}
	product := &Product{Start: make([]int32, model.States())}
	for state := range g.From.All() {
		product.Start[state] = number(pair{int32(state), g.Formula})
	}
	for i := 0; i < len(pairs); i++ {
		if err := b.check(ctx, len(pairs)); err != nil {
			return nil, nil, err
		}
		switch p := pairs[i]; {
		case p.state < 0:
			link(int32(i), certain)
		case model.RowStart[p.state] == model.RowStart[p.state+1]:
			if worst := b.guess(p, false); worst == b.guess(p, true) {
				link(int32(worst), certain)
			}
		default:
			for edge := model.RowStart[p.state]; edge < model.RowStart[p.state+1]; edge++ {
				link(number(b.follow(p, edge)), model.Prob[edge])
			}
		}
		chain.RowStart, product.Origin = append(chain.RowStart, len(chain.Target)), append(product.Origin, pairs[i].state)
	}
	return chain, product, b.judge(ctx, chain, product, pairs)
}

func (b *builder) check(ctx context.Context, states int) error {
	if states > maxStates || len(b.nodes) > maxNodes {
		b.err = errSize
	}
	b.err = cmp.Or(b.err, ctx.Err())
	return b.err
}

// classify numbers the states and the transitions so that those which look alike are equal.
func (b *builder) classify() {
	refine := func(classes []int32, feature func(i int) uint32) {
		numbers := map[[2]uint32]int32{}
		for i, class := range classes {
			key := [2]uint32{uint32(class), feature(i)}
			n, ok := numbers[key]
			if !ok {
				n = int32(len(numbers))
				numbers[key] = n
			}
			classes[i] = n
		}
	}
	b.letters = make([]int32, b.chain.States())
	for _, set := range b.atoms {
		refine(b.letters, func(state int) uint32 {
			if set.Has(state) {
				return 1
			}
			return 0
		})
	}
	for _, meter := range b.meters {
		if meter.State != nil {
			refine(b.letters, func(state int) uint32 { return meter.State[state] })
		}
		if meter.Edge != nil {
			if b.prices == nil {
				b.prices = make([]int32, len(meter.Edge))
			}
			refine(b.prices, func(edge int) uint32 { return meter.Edge[edge] })
		}
	}
}

func (b *builder) cost(meter int, state int32, edge int) *big.Rat {
	total, m := new(big.Rat), b.meters[meter]
	if m.State != nil && m.Amounts[m.State[state]] != nil {
		total.Set(m.Amounts[m.State[state]])
	}
	if m.Edge != nil && m.Amounts[m.Edge[edge]] != nil {
		total.Add(total, m.Amounts[m.Edge[edge]])
	}
	return total
}

func (b *builder) moveOf(p pair, edge int) move {
	m := move{formula: p.formula, letter: b.letters[p.state]}
	if b.prices != nil {
		m.price = b.prices[edge]
	}
	return m
}

func (b *builder) follow(p pair, edge int) pair {
	m := b.moveOf(p, edge)
	remainder, ok := b.remainders[m]
	if !ok {
		remainder = b.advance(p, m, progression{cost: func(meter int) *big.Rat { return b.cost(meter, p.state, edge) }})
	}
	return pair{b.chain.Target[edge], remainder}
}

// guess returns True or False for an unexplored state, with the best or the worst future.
func (b *builder) guess(p pair, optimistic bool) Formula {
	m := move{p.formula, b.letters[p.state], -1}
	if optimistic {
		m.price--
	}
	if remainder, ok := b.remainders[m]; ok {
		return remainder
	}
	return b.advance(p, m, progression{optimistic: optimistic})
}

func (b *builder) advance(p pair, m move, how progression) Formula {
	how.Logic, how.holds = b.Logic, func(atom int) bool { return b.atoms[atom].Has(int(p.state)) }
	b.remainders[m] = how.remainder(p.formula)
	b.err = cmp.Or(b.err, how.err)
	return b.remainders[m]
}
