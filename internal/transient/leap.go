package transient

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sliced"
)

// A leap takes n steps of a trace in about 8√n products. Chebyshev's vectors z_j obey
// M·z_j = (z_{j-1} + z_{j+1})/2, with z_{-j} = z_j. So if z_0 is a distribution, then the one after
// k steps is the mean of z_j, where j is the place of a fair random walk after k steps.
//
// The z_j have both signs, and may grow. So the error is not relative to each entry. It is an amount of
// mass that may be misplaced, which follows from their norms. docs/solver.md has the proof.
type leap struct {
	*trace
	length int
	// By distance from 0, the chance that the walk ends there, and its expected visits.
	ends, visits []float64

	z, before []float64 // z_j and z_{j-1}
	sum       []float64 // of the z_j so far, by their ends
	earnings  []float64 // by j, the product of z_j and the amounts
	parts     []measures
}

type measures struct{ norm, earning float64 }

// walk calls visit with the chance of each distance from 0, after each number of steps up to length. It
// leaves out the walks that stray too far to matter.
func walk(length int, visit func(chances []float64)) {
	const deviations = 16
	farthest := int(deviations * math.Sqrt(float64(length)))
	now, next := make([]float64, farthest+3), make([]float64, farthest+3)
	now[0] = 1
	for range length + 1 {
		visit(now[:farthest+1])
		next[0], next[1] = now[1]/2, now[0]+now[2]/2
		for j := 2; j <= farthest; j++ {
			next[j] = (now[j-1] + now[j+1]) / 2
		}
		now, next = next, now
	}
}

func newLeap(tr *trace, length int) *leap {
	l := &leap{trace: tr, length: length, z: tr.vector(), before: tr.vector(), sum: tr.vector(), parts: make([]measures, tr.chunks())}
	walk(length, func(chances []float64) {
		if l.visits == nil {
			l.visits = make([]float64, len(chances))
		}
		floats.Add(l.visits, chances)
		l.ends = append(l.ends[:0], chances...)
	})
	return l
}

// try leaves the trace as it was, and reports false, if more than allowed would be in doubt.
func (l *leap) try(ctx context.Context, allowed float64) bool {
	// A step rounds a product, a chance of the walk, and a sample. mostNorm keeps an earning from overflow.
	const otherRoundings, mostNorm = 12, top * 0x1p50
	stepError, sumError := float64(l.stepRoundings()+otherRoundings)*unit, float64(len(l.ends)+2)*unit
	copy(l.z, l.current)
	start := l.finish(l.z, 1, 0, len(l.z))
	floats.AddScaled(l.sum, l.ends[0], l.z)
	l.earnings = append(l.earnings, start.earning)
	before, norm, rounding := 0.0, start.norm, 0.0
	for j := 0; j+1 < len(l.ends) && ctx.Err() == nil; j++ {
		next := l.advance(j + 1)
		rounding += stepError*l.visits[j]*(before/2+norm+next.norm/2) + sumError*l.ends[j]*norm
		if !(rounding <= allowed && next.norm < mostNorm) {
			return false
		}
		// The walks that cross from j to j+1 are left out.
		cut := l.visits[j+1]*norm + l.visits[j]*next.norm
		if cut <= rounding/8 {
			l.land(rounding + cut)
			return true
		}
		if l.ends[j+1] != 0 {
			floats.AddScaled(l.sum, l.ends[j+1], l.z)
		}
		before, norm, l.earnings = norm, next.norm, append(l.earnings, next.earning)
	}
	return false
}

// advance moves on to z_j.
func (l *leap) advance(j int) (total measures) {
	factor := 2.0
	if j == 1 {
		factor = 1
	}
	l.applyWith(l.before, l.z, sliced.Base{Factor: -0.5, Vector: l.before}, l.workers, func(chunk, first, end int) {
		l.parts[chunk] = l.finish(l.before, factor, first, end)
	})
	l.z, l.before = l.before, l.z
	var earning wide.Accumulator
	for _, part := range l.parts {
		total.norm += part.norm
		earning.Add(part.earning)
	}
	total.earning = earning.Sum()
	return total
}

// finish multiplies a range of z by a factor, and measures it.
func (l *leap) finish(z []float64, factor float64, first, end int) measures {
	var earning wide.Accumulator
	norm := floor / unit * chunkRows // so that its rounding covers the floors
	z = z[first:end]
	for i, amount := range l.amounts[first:][:len(z)] {
		entry := factor*z[i] + floor
		z[i], norm = entry, norm+math.Abs(entry)
		if amount != 0 {
			earning.Add(float64(amount * entry)) // The conversion forbids fusing.
		}
	}
	return measures{norm, earning.Sum()}
}

// land gives the trace its samples, and the distribution after them. Neither can truly be negative.
func (l *leap) land(doubt float64) {
	walk(l.length, func(chances []float64) {
		var amount wide.Accumulator
		for j, earning := range l.earnings {
			amount.Add(float64(chances[j] * earning))
		}
		l.samples = append(l.samples, sample{amount: max(0, amount.Sum())})
	})
	l.samples = l.samples[:len(l.samples)-1] // the next step takes that one
	for i, mass := range l.sum {
		l.current[i] = max(0, mass)
	}
	l.steps, l.doubt = l.steps+int64(l.length), l.doubt+doubt
	for range firstCheck { // an extrapolation compares the last two distributions
		l.at(l.steps)
	}
}

// leapIfItPays reports whether it has lengthened a trace, all of which is summed. It may spend the doubt that a guess
// at the answer can afford. So a small answer gets no leap.
func (s *partialSum) leapIfItPays(ctx context.Context, e estimate, limit int64) bool {
	const shortest, entriesPerStep, deviations, retreat = 512, 32, 8, 3
	mean := s.count.mean.Upper.Float64()
	end := min(mean+deviations*math.Sqrt(mean), float64(s.count.last+1))
	left := min(end, float64(limit), mostSamples-firstCheck) - float64(s.steps)
	length := int(min(left, s.boldness*float64(s.steps), float64(s.Entries()/entriesPerStep))) // the walk must be cheap beside the products
	if length < shortest || s.leak != nil {
		return false
	}
	rest := point(s.last.amount / top).Mul(s.perStep(s.uniformised)).Mul(s.count.left(s.terms, s.summed))
	guess, _ := wide.Point(e.value.Lower).Add(rest).Div(s.ceiling).Float64()
	perStep := top * min(1, guess) * s.Precision / 8 / end
	if perStep < 4*float64(s.stepRoundings())*unit*floats.Sum(s.current) {
		return false
	}
	if newLeap(s.trace, length).try(ctx, perStep*float64(length)) {
		return true
	}
	s.boldness = float64(length) / float64(s.steps) / retreat
	return false
}
