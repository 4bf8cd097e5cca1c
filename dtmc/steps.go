package dtmc

import (
	"context"
	"math/big"
	"slices"
)

// A stepper multiplies a vector by the chain, again and again.
type stepper[V any] struct {
	Run
	request
	num vectorNumbers[V]
	// relevant lists the states that matter, nearest to From first. The first
	// within[d] of them are at most d steps away.
	relevant []int32
	within   []int

	done          int64
	current, next []V
	sum           []V // of the earlier vectors, for overSteps
}

// A watcher sees a stepper after each step. It may end the work by returning the answer.
type watcher[V any] func(ctx context.Context, s *stepper[V]) ([]V, error)

func newStepper[V any](r Run, q request, num vectorNumbers[V]) *stepper[V] {
	n := r.Chain.States()
	s := &stepper[V]{Run: r, request: q, num: num, current: make([]V, n), next: make([]V, n)}
	s.findRelevant()
	if q.horizon == afterSteps {
		for _, state := range s.relevant {
			s.current[state] = num.Read(q.final, int(state))
		}
		return s
	}
	s.sum = make([]V, n)
	pay := stepPay(r.Chain, num, r.Reward)
	for _, state := range s.relevant {
		if !r.stops(state) {
			s.current[state] = pay(state)
		}
	}
	return s
}

func (s *stepper[V]) findRelevant() {
	seen := make([]bool, s.Chain.States())
	for state := range s.From.All() {
		seen[state], s.relevant = true, append(s.relevant, int32(state))
	}
	s.within = []int{len(s.relevant)}
	for first := 0; first < len(s.relevant) && int64(len(s.within)) <= s.steps; {
		layer := s.relevant[first:]
		first = len(s.relevant)
		for _, state := range layer {
			if s.stops(state) {
				continue
			}
			targets, _ := s.Chain.row(state)
			for _, target := range targets {
				if !seen[target] {
					seen[target], s.relevant = true, append(s.relevant, target)
				}
			}
		}
		s.within = append(s.within, len(s.relevant))
	}
}

// active returns the states whose values can still reach From after this step.
func (s *stepper[V]) active() []int32 {
	return s.relevant[:s.within[min(s.steps-s.done-1, int64(len(s.within)-1))]]
}

func (s *stepper[V]) run(ctx context.Context, watch watcher[V]) ([]V, error) {
	// Brent's method finds a vector that comes round again.
	earlier, since := slices.Clone(s.current), int64(0)
	differs := func(state int32) bool { return !s.num.Same(s.current[state], earlier[state]) }
	for s.done < s.steps {
		changed, err := s.advance(ctx, 1)
		if err != nil {
			return nil, err
		}
		if !changed {
			s.accumulate(s.sum, s.current, s.steps-s.done)
			break
		}
		if period := s.done - since; s.fullStepsLeft() >= 2*period && !slices.ContainsFunc(s.relevant, differs) {
			if err := s.skip(ctx, period); err != nil {
				return nil, err
			}
			watch = nil
		}
		if s.done&(s.done-1) == 0 && s.fullStepsLeft() > 0 {
			since = s.done
			copy(earlier, s.current)
		}
		if watch != nil {
			if values, err := watch(ctx, s); values != nil || err != nil {
				return values, err
			}
		}
	}
	if s.sum != nil {
		return s.sum, nil
	}
	return s.current, nil
}

// fullStepsLeft returns how many more steps will take in all the relevant states.
func (s *stepper[V]) fullStepsLeft() int64 { return s.steps - s.done - int64(len(s.within)) }

// advance takes a step that counts some number of times in the sum.
func (s *stepper[V]) advance(ctx context.Context, times int64) (changed bool, err error) {
	s.accumulate(s.sum, s.current, times)
	changed, err = s.step(ctx, s.next, s.current)
	s.current, s.next, s.done = s.next, s.current, s.done+1
	return changed, err
}

// skip lets one period stand for as many as there is room for.
func (s *stepper[V]) skip(ctx context.Context, period int64) error {
	periods := s.fullStepsLeft() / period
	for range period {
		if _, err := s.advance(ctx, periods); err != nil {
			return err
		}
	}
	s.done += (periods - 1) * period
	return nil
}

// accumulate adds a multiple of values to sum, unless that is nil.
func (s *stepper[V]) accumulate(sum, values []V, times int64) {
	if sum == nil {
		return
	}
	for _, state := range s.relevant[:s.within[0]] {
		value := values[state]
		if times != 1 {
			value = s.num.Mul(value, s.num.Amount(big.NewRat(times, 1)))
		}
		sum[state] = s.num.Add(sum[state], value)
	}
}

func (s *stepper[V]) step(ctx context.Context, next, current []V) (changed bool, err error) {
	for i, state := range s.active() {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		next[state] = s.average(state, current)
		changed = changed || !s.num.Same(next[state], current[state])
	}
	return changed, nil
}

func (s *stepper[V]) average(state int32, values []V) (mean V) {
	if s.stops(state) {
		return s.num.Read(s.Payoff, int(state))
	}
	targets, probs := s.Chain.row(state)
	first := values[targets[0]]
	if !slices.ContainsFunc(targets[1:], func(target int32) bool { return !s.num.Same(first, values[target]) }) {
		return first
	}
	for k, target := range targets {
		mean = s.num.Add(mean, s.num.Mul(s.num.Fraction(probs[k]), values[target]))
	}
	return mean
}
