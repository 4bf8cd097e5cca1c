// Package transient says where a Markov chain is after a time, or after very many steps.
//
// A continuous-time chain is uniformised: it becomes a matrix M of probabilities, which is
// applied a Poisson number N of times. A discrete chain is the case of a fixed N. Every
// question is then a sum over k of weight(k)·Mᵏv, where the weight is the chance that N = k,
// or that N > k. All those terms are positive, so plain float64s keep their relative
// precision, and a count of the roundings gives true bounds.
//
// There are three ways to the sum. For one state, forward.go follows the probability through
// the part of the chain that it is likely to reach, and leap.go may spare it most products. For many, backward.go steps their values.
// For a small chain and a long time, square.go squares the matrix. A large chain with too many
// steps goes to implicit.go, which does not uniformise. See docs/solver.md.
package transient

import (
	"context"
	"errors"
	"math/big"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/vector"
	"github.com/odds/odds/label"
)

// A Problem is a run that starts in From, and moves until it leaves Moving or meets an unexplored
// state. Its value is what it is paid on the way, and at the end.
type Problem struct {
	Chain        *sparse.Matrix
	From, Moving *label.Set
	// The run ends after Time if the chain has rates, and else after Steps.
	Time  *big.Rat
	Steps int64

	Final  vector.Vector // paid where the run ends, if that is a moving state
	Payoff vector.Vector // paid where it stops
	Reward Reward
}

// A Reward has the fields of dtmc.Reward. No amount may be negative. If the chain has rates,
// a state pays for each unit of time.
type Reward struct {
	State, Edge   []uint32
	Amounts       []*big.Rat
	NeverNegative bool
}

// Options say how well to answer. They mean what those of package dtmc do.
type Options struct {
	Precision float64
	Signs     bool
	Workers   int
	// Memo, if set, carries work over to the same problem with another time.
	Memo *Memo
}

// ErrRange is the cause of refusing a chain whose numbers are too far apart for a float64.
var ErrRange = errors.New("a time bound needs every rate to lie between 1e-120 and 1e120")

// Solve returns the value of each state of From. Its bounds are true, but may miss the precision.
func Solve(ctx context.Context, p Problem, options Options) (vector.Vector, error) {
	const bytesPerState, bytesPerTransition = 150, 14
	n := p.Moving.Len()
	if err := huge.Afford(ctx, bytesPerState*int64(n)+bytesPerTransition*int64(len(p.Chain.Target))); err != nil {
		return vector.Vector{}, err
	}
	s := &solver{Problem: p, Options: options, weights: wide.AppendRats(nil, p.Chain.Fractions), values: make([]wide.Interval, n)}
	still := p.Chain.Rates && p.Time.Sign() == 0 || !p.Chain.Rates && p.Steps == 0
	for state := range p.From.All() {
		if s.stops(int32(state)) {
			s.values[state] = vector.Interval(p.Payoff, state)
		} else if still {
			s.values[state] = vector.Interval(p.Final, state)
		}
	}
	if !still {
		for _, term := range s.terms() {
			if err := s.add(ctx, term); err != nil {
				return vector.Vector{}, err
			}
		}
	}
	if !options.Signs {
		return vector.OfBounds(s.values), nil
	}
	positive := label.NewSet(n)
	for state := range p.From.All() {
		if !s.values[state].IsZero() {
			positive.Add(state)
		}
	}
	return vector.Indicator(positive), nil
}

type solver struct {
	Problem
	Options
	weights []wide.Float    // the chain's fractions, to nearest
	values  []wide.Interval // the sum of the terms so far
}

func (s *solver) stops(state int32) bool {
	return !s.Moving.Has(int(state)) || s.Chain.RowStart[state] == s.Chain.RowStart[state+1]
}

// length returns the time, or the number of steps.
func (s *solver) length() wide.Interval {
	if s.Chain.Rates {
		return wide.OfRat(s.Time)
	}
	return wide.OfRat(big.NewRat(s.Steps, 1))
}

// A term is one of the three things that a run is paid.
type term struct {
	// at gives the amount of a moving state. It is paid at the end, unless it is summed over time.
	at     func(state int32) wide.Interval
	summed bool
	// most, unless it is 0, is the most that a whole run gets.
	most wide.Float
}

func (s *solver) terms() (terms []term) {
	if !vector.IsEmptySet(s.Final) {
		terms = append(terms, term{at: func(state int32) wide.Interval { return vector.Interval(s.Final, int(state)) }})
	}
	if !vector.IsEmptySet(s.Payoff) {
		terms = append(terms, s.payoffTerm())
	}
	if s.Reward.State != nil || s.Reward.Edge != nil {
		terms = append(terms, s.rewardTerm())
	}
	return terms
}

// payoffTerm pays a moving state for the rate at which it leads to each payoff.
func (s *solver) payoffTerm() term {
	var all wide.Interval
	for state := range s.values {
		if s.Payoff.Positive(state) {
			all = all.Hull(vector.Interval(s.Payoff, state))
		}
	}
	return term{summed: true, most: all.Upper, at: func(state int32) (sum wide.Interval) {
		for k := s.Chain.RowStart[state]; k < s.Chain.RowStart[state+1]; k++ {
			if target := s.Chain.Target[k]; s.Payoff.Positive(int(target)) && s.stops(target) {
				sum = sum.Add(wide.Around(s.weights[s.Chain.Prob[k]]).Mul(vector.Interval(s.Payoff, int(target))))
			}
		}
		return sum
	}}
}

func (s *solver) rewardTerm() term {
	amounts := make([]wide.Interval, len(s.Reward.Amounts))
	for i, amount := range s.Reward.Amounts {
		amounts[i] = wide.OfRat(amount)
	}
	return term{summed: true, at: func(state int32) (sum wide.Interval) {
		if s.Reward.State != nil {
			sum = amounts[s.Reward.State[state]]
		}
		for k := s.Chain.RowStart[state]; s.Reward.Edge != nil && k < s.Chain.RowStart[state+1]; k++ {
			if amount := amounts[s.Reward.Edge[k]]; !amount.IsZero() {
				sum = sum.Add(wide.Around(s.weights[s.Chain.Prob[k]]).Mul(amount))
			}
		}
		return sum
	}}
}
