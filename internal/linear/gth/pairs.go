package gth

import (
	"context"

	"github.com/odds/odds/internal/num/wide"
)

// A pair is the two ends of an interval, each rounded to nearest as it goes.
type pair struct{ lower, upper float64 }

// pairs is substitution in plain float64, several times as fast as in intervals.
// The solution grows with the mass, so the ends are solved for apart, and the
// roundings are counted.
type pairs struct{ outOfRange bool }

// encloseInPairs is enclose, or returns errRange and leaves the mass as it was.
func encloseInPairs(ctx context.Context, f *factors[float64], backward bool, mass []wide.Interval) error {
	var numbers pairs
	ends := make([]pair, len(mass))
	for i, m := range mass {
		if !m.IsZero() {
			ends[i].lower, ends[i].upper = m.Float64()
			numbers.check(ends[i])
			if numbers.outOfRange {
				return errRange
			}
		}
	}
	if err := visits(ctx, f, &numbers, backward, ends); err != nil {
		return err
	}
	if numbers.outOfRange {
		return errRange
	}
	// All terms are positive, so the worst relative error in the vector grows by
	// two roundings at a Scatter, and by r+2 at a Gather of r terms. The entries
	// number 2r+2 for each pivot, and a backward pivot has a further empty Gather.
	margin := wide.Roundings(f.roundings + int64(len(f.entries)/2+4*len(mass)))
	for i, x := range ends {
		mass[i] = wide.Interval{Lower: wide.New(x.lower), Upper: wide.New(x.upper)}.Mul(margin)
	}
	return nil
}

// check must see every number that is multiplied by an entry of the factors.
// Such a product then neither underflows nor overflows.
func (p *pairs) check(x pair) {
	fits := func(end float64) bool { return end == 0 || smallestFactor <= end && end <= 1/smallestFactor }
	if !fits(x.lower) || !fits(x.upper) {
		p.outOfRange = true
	}
}

func (*pairs) One() float64 { return 1 }

func (p *pairs) Scatter(vector []pair, at []int32, x pair, weights []float64) {
	p.check(x)
	if x.upper == 0 || p.outOfRange {
		return
	}
	for i, place := range at[:len(weights)] {
		v := &vector[place]
		v.lower += x.lower * weights[i]
		v.upper += x.upper * weights[i]
	}
}

func (p *pairs) Gather(vector []pair, at []int32, x pair, weights []float64, pivot float64) pair {
	if p.outOfRange {
		return x
	}
	for i, place := range at[:len(weights)] {
		v := vector[place]
		x.lower += v.lower * weights[i]
		x.upper += v.upper * weights[i]
	}
	x = pair{x.lower / pivot, x.upper / pivot}
	p.check(x)
	return x
}
