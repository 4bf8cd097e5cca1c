package gth

import (
	"context"
	"errors"
	"math/big"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/ordering"
	"github.com/odds/odds/internal/num/rational"
)

// maxDigits limits the words of all the digits of a solution to 2 GiB.
const maxDigits = 1 << 28

var bigPrime = new(big.Int).SetUint64(prime)

// VisitsLifted is VisitsRational by Dixon's method, which is far faster on all
// but small systems. It eliminates once modulo a prime, finds the solution's
// digits in that base one substitution at a time, and stops when they spell
// fractions that satisfy the system exactly.
func VisitsLifted(ctx context.Context, system *linear.System, plan *ordering.Plan, fractions, mass []rational.Number) error {
	integers := clearDenominators(system, fractions, mass)
	numbers := &residues{weights: make([]uint64, len(integers.weights))}
	var scratch big.Int
	for i, weight := range integers.weights {
		numbers.weights[i] = scratch.Mod(weight, bigPrime).Uint64()
	}
	f, err := factorize(ctx, numbers, &integers.System, plan, 1)
	if errors.Is(err, errRange) {
		return VisitsRational(ctx, system, plan, fractions, mass)
	}
	if err != nil {
		return err
	}

	n := system.States()
	residual, digit := integers.scaledMass(big.NewInt(1)), make([]big.Int, n)
	var digits [][]uint64
	for attemptAt := 2; len(digits)*n < maxDigits; attemptAt += (attemptAt + 3) / 4 {
		for len(digits) < attemptAt {
			next := make([]uint64, n)
			for i := range next {
				next[i] = scratch.Mod(&residual[i], bigPrime).Uint64()
			}
			if err := visits(ctx, f, numbers, system.Backward, next); err != nil {
				return err
			}
			digits = append(digits, next)
			for i, d := range next {
				digit[i].SetUint64(d)
			}
			integers.subtractImage(residual, digit)
			for i := range residual {
				residual[i].QuoRem(&residual[i], bigPrime, &scratch)
			}
		}
		if numerators, denominator := reconstruct(ctx, digits); numerators != nil && integers.solvedBy(numerators, denominator) {
			denominator.Mul(denominator, integers.massScale)
			for i := range mass {
				if err := ctx.Err(); err != nil {
					return err
				}
				if !system.Backward {
					numerators[i].Mul(&numerators[i], integers.rowScale[i])
				}
				mass[i] = rational.FromRat(new(big.Rat).SetFrac(&numerators[i], denominator))
			}
			return nil
		}
	}
	return ordering.ErrBudget
}

// integerSystem is a system with each row, and the mass, scaled to integers.
// Its solution times rowScale, over massScale, is the original's. In a backward
// system, rowScale is in the mass instead.
type integerSystem struct {
	linear.System
	weights   []*big.Int
	rowScale  []*big.Int
	mass      []*big.Int
	massScale *big.Int
}

func clearDenominators(system *linear.System, fractions, mass []rational.Number) *integerSystem {
	s := &integerSystem{System: linear.System{RowStart: system.RowStart, Target: system.Target, Backward: system.Backward}}
	var row []rational.Number
	for state := range system.States() {
		_, probs := system.Row(state)
		row = row[:0]
		for _, prob := range probs {
			row = append(row, fractions[prob])
			s.Prob = append(s.Prob, uint32(len(s.Prob)))
		}
		weights, scale := overCommonDenominator(row)
		s.weights, s.rowScale = append(s.weights, weights...), append(s.rowScale, scale)
	}
	s.mass, s.massScale = overCommonDenominator(mass)
	if system.Backward {
		for i, scale := range s.rowScale {
			s.mass[i] = new(big.Int).Mul(s.mass[i], scale)
		}
	}
	return s
}

func overCommonDenominator(fractions []rational.Number) (numerators []*big.Int, denominator *big.Int) {
	common := rational.Int(1)
	for _, x := range fractions {
		if own := x.Denom(); !own.Equal(common) {
			common = common.Mul(common.Quo(own).Denom())
		}
	}
	numerators = make([]*big.Int, len(fractions))
	for i, x := range fractions {
		factor := new(big.Int).Quo(common.Num(), x.Denom().Num())
		numerators[i] = factor.Mul(factor, x.Num())
	}
	return numerators, common.Num()
}

func (s *integerSystem) scaledMass(factor *big.Int) []big.Int {
	result := make([]big.Int, len(s.mass))
	for i, mass := range s.mass {
		result[i].Mul(mass, factor)
	}
	return result
}

// subtractImage takes x(D - W), or (D - W)x, from residual.
func (s *integerSystem) subtractImage(residual, x []big.Int) {
	var moved big.Int
	for state := range x {
		targets, probs := s.Row(state)
		for k, target := range targets {
			moved.Mul(&x[state], s.weights[probs[k]])
			residual[state].Sub(&residual[state], &moved)
			switch {
			case target == linear.Exit:
			case s.Backward:
				residual[state].Add(&residual[state], moved.Mul(&x[target], s.weights[probs[k]]))
			default:
				residual[target].Add(&residual[target], &moved)
			}
		}
	}
}

func (s *integerSystem) solvedBy(numerators []big.Int, denominator *big.Int) bool {
	residual := s.scaledMass(denominator)
	s.subtractImage(residual, numerators)
	for i := range residual {
		if residual[i].Sign() != 0 {
			return false
		}
	}
	return true
}
