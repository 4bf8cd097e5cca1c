package dtmc

import (
	"context"
	"errors"

	"github.com/odds/odds/dtmc/internal/gain"
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/transient"
	"github.com/odds/odds/internal/vector"
)

// These are the short cuts in float64 for large chains. Each proves its bounds, and
// leaves the work to the general method if they are not narrow enough.

// largeComponent is the fewest states for which iteration seeks a gain.
const largeComponent = 20_000

// A gainer may know a quick way to the long-run reward of a bottom component.
type gainer[V any] interface {
	Gain(ctx context.Context, chain *Chain, states []int32, pay func(state int32) V) (value V, found bool, err error)
}

func (i *intervals) Gain(ctx context.Context, chain *Chain, states []int32, pay func(int32) wide.Interval) (wide.Interval, bool, error) {
	solver, err := i.gainSolver(ctx, chain, states)
	if solver == nil {
		return wide.Interval{}, false, err
	}
	return i.gainBy(ctx, solver, pay)
}

// gainSolver returns nil if a bottom component does not suit one.
func (i *intervals) gainSolver(ctx context.Context, chain *Chain, states []int32) (*gain.Solver, error) {
	const mostStates, bytesPerState, bytesPerTransition = 1 << 28, 120, 13
	if i.options == nil || len(states) < largeComponent || len(states) >= mostStates {
		return nil, nil
	}
	c := gain.Component{Chain: (*sparse.Matrix)(chain), States: states, Weights: make([]float64, len(i.weights)), Workers: i.options.Workers}
	for k, weight := range i.weights {
		if !weight.FitsFloat64() {
			return nil, nil
		}
		c.Weights[k] = weight.Float64()
	}
	bytes := int64(0)
	for _, state := range states {
		bytes += bytesPerState + bytesPerTransition*int64(len(chain.targets(state)))
	}
	if err := huge.Afford(ctx, bytes); err != nil {
		return nil, err
	}
	return gain.NewSolver(c), nil
}

func (i *intervals) gainBy(ctx context.Context, solver *gain.Solver, pay func(int32) wide.Interval) (wide.Interval, bool, error) {
	paid := func(state int32) (lower, upper float64) { return pay(state).Float64() }
	lower, upper, ok := solver.Enclose(ctx, paid, i.options.precision()/5)
	return wide.Interval{Lower: wide.New(lower), Upper: wide.New(upper)}, ok, ctx.Err()
}

// handingOver returns a watcher that gives a long run of steps to package transient, which is
// some 30 times as fast. But it knows fewer ways to stop early, so with very many
// steps the other watcher has the first few.
func (r Run) handingOver(q request, options Options, other watcher[wide.Interval]) watcher[wide.Interval] {
	const fewSteps, mostSteps, headStart = 1 << 17, 1 << 26, 64
	if !q.stepwise() || q.steps > mostSteps || float64(q.steps)*float64(len(r.Chain.Target)) <= cheapWork {
		return other
	}
	due := int64(1)
	if q.steps > fewSteps {
		due = q.steps / headStart
	}
	return func(ctx context.Context, s *stepper[wide.Interval]) ([]wide.Interval, error) {
		if s.done != due || !r.endsAlike(q) {
			return other(ctx, s)
		}
		problem := transient.Problem{
			Chain: (*sparse.Matrix)(r.Chain), From: r.From, Moving: r.Moving, Steps: q.steps, Final: q.final, Payoff: r.Payoff,
		}
		if q.horizon == overSteps {
			problem.Reward = transient.Reward(r.Reward)
		}
		values, err := transient.Solve(ctx, problem, transient.Options{Precision: options.precision(), Workers: options.Workers})
		if errors.Is(err, transient.ErrRange) || err == nil && !r.narrow(vector.Bounds(values), options.precision()/2) {
			return other(ctx, s)
		}
		return vector.Bounds(values), err
	}
}

// endsAlike reports whether a run that stops at its last step gets what it would have got sooner.
func (r Run) endsAlike(q request) bool {
	for state := range r.Chain.States() {
		if r.stops(int32(state)) && vector.Interval(r.Payoff, state) != vector.Interval(q.final, state) {
			return false
		}
	}
	return true
}

// byRestarts answers for a large continuous-time chain that has a good share of its open states in large components.
// If every run that ends starts again, the chance of an end is its share of all ends in the long run.
func (n *network) byRestarts(ctx context.Context, options Options) (values []Value, found bool, err error) {
	inLarge := 0
	for _, c := range n.components {
		if size := int(c.end - c.first); size >= largeComponent {
			inLarge += size
		}
	}
	if !n.chain.Rates || len(n.reached) != verdicts+1 || n.reached[verdicts] || inLarge <= len(n.open)/8 {
		return nil, false, nil
	}
	if err := huge.Afford(ctx, 8*int64(len(n.chain.Target))); err != nil {
		return nil, false, err
	}
	num := newIntervals(n.chain, nil)
	num.options = &options
	chain, states := n.restarting()
	solver, err := num.gainSolver(ctx, chain, states)
	if solver == nil {
		return nil, false, err
	}
	var rates [verdicts]wide.Interval
	for class := range rates {
		rates[class], found, err = num.gainBy(ctx, solver, func(place int32) (rate wide.Interval) {
			targets, probs := n.chain.row(n.open[place])
			for k, target := range targets {
				if n.place[target] == ^int32(class) {
					rate = rate.Add(num.Fraction(probs[k]))
				}
			}
			return rate
		})
		if !found || err != nil {
			return nil, false, err
		}
	}
	all := rates[success].Add(rates[failure])
	return n.bound([]wide.Interval{rates[success].Div(all), rates[failure].Div(all), {}}), true, nil
}

// restarting returns the chain of the open states, by their places, in which every end leads to the start.
func (n *network) restarting() (chain *Chain, states []int32) {
	chain = &Chain{RowStart: []int{0}, Fractions: n.chain.Fractions, Rates: true}
	chain.Target, chain.Prob = make([]int32, 0, len(n.chain.Target)), make([]uint32, 0, len(n.chain.Target))
	for place, state := range n.open {
		targets, probs := n.chain.row(state)
		for _, target := range targets {
			if n.place[target] < 0 {
				target = n.from
			}
			chain.Target = append(chain.Target, n.place[target])
		}
		chain.Prob, chain.RowStart = append(chain.Prob, probs...), append(chain.RowStart, len(chain.Target))
		states = append(states, int32(place))
	}
	return chain, states
}
