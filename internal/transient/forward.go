package transient

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/odds/odds/internal/num/wide"
)

// forward follows the probability from one state, for at most the work of some steps over all states. Most of a large chain is
// often all but out of reach. So it takes only the likeliest states, and counts what leaks
// from them as anything from 0 to the ceiling. If that matters, it starts again with more.
func (t *task) forward(ctx context.Context, limit int64) ([]wide.Interval, error) {
	const firstSize, growth = 1024, 2
	const guess, caution = 1e-5, 1e-3 // how much smaller the answer may be than its bound
	allowance := t.ceiling.Upper.Mul(wide.New(t.tolerance() * guess))
	search := newLikeliest(t)
	tr, size, boldness := t.Memo.take(t), firstSize, 3.0
	for {
		if tr == nil {
			tr = t.newTrace(search.first(size), size, boldness)
		}
		most := limit * int64(max(1, len(t.states)/tr.size))
		e, err := t.follow(ctx, tr, most, allowance)
		if err != nil {
			return nil, err
		}
		value := e.value.Add(atMost(e.leaked))
		if tr.doubt > 0 && !e.cut && t.tooWide(value) { // the answer is smaller than it looked
			tr, size, boldness = nil, tr.size, 0
			continue
		}
		if e.finished && (tr.leak == nil || e.cut || isWithin(e.leaked.Upper, t.tolerance(), value.Lower) || !t.tooWide(value)) {
			t.Memo.keep(t, tr)
			return []wide.Interval{value}, nil
		}
		if e.finished {
			allowance = value.Upper.Mul(wide.New(t.tolerance() * caution))
		}
		tr, size = nil, tr.size*growth
	}
}

// A trace is the distribution after each step, as far as a sum needs it. It does not depend on the time.
type trace struct {
	*uniformised
	size              int // how many states were asked for
	previous, current []float64
	steps             int64
	samples           []sample // of the first steps
	parts             []sample // by chunk
	workers           int
	boldness          float64 // how long a leap may be, beside the steps before it
	doubt             float64 // the mass that leaps may have misplaced
}

const mostSamples = 1 << 22

// A sample is the expected amount after some steps, and the chance that the next step leaks.
type sample struct{ amount, leak float64 }

func (t *task) newTrace(states []int32, size int, boldness float64) *trace {
	u := t.uniformise(states, true)
	tr := &trace{uniformised: u, size: size, previous: u.vector(), current: u.vector(), parts: make([]sample, u.chunks()), workers: t.Workers, boldness: boldness}
	tr.current[u.place[t.from[0]]] = top
	return tr
}

// at returns a sample that was kept, or else the next one.
func (tr *trace) at(step int64) sample {
	if step < tr.steps {
		return tr.samples[step]
	}
	tr.previous, tr.current = tr.current, tr.previous
	tr.apply(tr.current, tr.previous, tr.workers, tr.measure)
	var amount, leak wide.Accumulator
	for _, part := range tr.parts {
		amount.Add(part.amount)
		leak.Add(part.leak)
	}
	s := sample{amount.Sum(), leak.Sum()}
	tr.steps++
	if len(tr.samples) < mostSamples {
		tr.samples = append(tr.samples, s)
	}
	return s
}

func (tr *trace) measure(chunk, first, end int) {
	tr.parts[chunk].amount = floats.Dot(tr.previous[first:end], tr.amounts[first:end])
	if tr.leak != nil {
		tr.parts[chunk].leak = floats.Dot(tr.previous[first:end], tr.leak[first:end])
	}
}

// An estimate is what a trace shows of the answer.
type estimate struct {
	value    wide.Interval // of the runs that never leak
	leaked   wide.Interval // the most that the others add
	finished bool
	cut      bool // it is finished only because of the limit on steps
}

// A partialSum is the first terms of the sum over a trace.
type partialSum struct {
	*task
	*trace
	count          *count
	terms          int64
	amount, leaked wide.Float
	last           sample
}

// follow adds up a trace until the rest is known well enough. It gives up if more than allowance leaks.
func (t *task) follow(ctx context.Context, tr *trace, limit int64, allowance wide.Float) (estimate, error) {
	s := &partialSum{task: t, trace: tr, count: t.count(tr.rate)}
	known := tr.steps
	for due := nextCheck(0); ; {
		s.last = tr.at(s.terms)
		s.amount = s.amount.Add(s.count.weight(s.terms, t.summed).Mul(wide.New(s.last.amount)))
		s.leaked = s.leaked.Add(s.count.weight(s.terms, true).Mul(wide.New(s.last.leak)))
		s.terms++
		over := s.terms > s.count.last || s.terms >= limit
		if s.terms%64 == 0 && ctx.Err() != nil {
			return estimate{}, ctx.Err()
		}
		if s.terms < due && s.terms != known && !over {
			continue
		}
		due = nextCheck(s.terms)
		e := s.estimate()
		e.finished, e.cut = e.finished || over, !e.finished && s.terms >= limit
		if e.finished || allowance.Less(e.leaked.Upper) || allowance.Less(s.foreseenLeak()) {
			return e, nil
		}
		if s.terms == tr.steps && s.leapIfItPays(ctx, e, limit) {
			known = tr.steps
		}
	}
}

// foreseenLeak guesses what the next steps will leak, if the leak has not begun to fall.
func (s *partialSum) foreseenLeak() wide.Float {
	const horizon = 16 // times the steps so far
	if s.terms/2 >= int64(len(s.samples)) || s.last.leak < s.samples[s.terms/2].leak {
		return wide.Float{}
	}
	steps := max(0, min(float64(horizon*s.terms), s.count.mean.Lower.Float64()-float64(s.terms)))
	return point(s.last.leak * steps).Mul(s.ceiling).Div(point(top)).Upper
}

// estimate encloses the whole sum, and says whether more terms would narrow it little.
func (s *partialSum) estimate() (e estimate) {
	const cutShare = 1e-3 // the weights fall so fast that a finer cut costs little
	err := s.count.err.Mul(wide.Roundings(s.terms + 1))
	e.value, e.leaked = wide.Point(s.amount).Mul(err).Mul(s.perStep(s.uniformised)), wide.Point(s.leaked).Mul(err).Mul(s.ceiling)
	mass := point(top)
	if s.terms == s.steps {
		mass = point(floats.Sum(s.current))
	}
	rest := atMost(mass.Mul(point(2)).Mul(s.count.left(s.terms, false)).Mul(s.ceiling))
	e.finished = isWithin(rest.Upper, s.tolerance()*cutShare, e.value.Lower)
	if !e.finished && s.terms == s.steps && s.terms < s.count.last {
		if whole, ok := s.extrapolate(e); ok {
			return s.rescaled(whole)
		}
	}
	e.value = e.value.Add(rest)
	return s.rescaled(e)
}

// extrapolate finishes an estimate, if each step now only scales the distribution.
func (s *partialSum) extrapolate(e estimate) (estimate, bool) {
	left, perStep := s.count.last-s.terms+1, s.perStep(s.uniformised)
	d := s.driftOf(s.uniformised, s.previous, s.current, left)
	likely := point(s.last.amount).Mul(perStep)
	if s.summed {
		likely = likely.Mul(point(d.lasting))
	}
	if !isWithin(point(d.sum*d.lasting).Mul(s.ceiling).Upper, 4*s.tolerance(), e.value.Add(likely).Upper) {
		return e, false
	}
	perMass := s.count.series(s.terms-1, true, d.ratio).Mul(s.ceiling)
	rest := s.count.series(s.terms, s.summed, d.ratio).Mul(d.ratio).Mul(point(s.last.amount)).Mul(perStep)
	rest = widen(rest.Mul(s.sampleError()), perMass.Mul(point(d.sum)))
	whole := estimate{value: e.value.Add(rest), leaked: e.leaked.Add(perMass.Mul(point(s.last.leak))), finished: true}
	return whole, isWithin(width(rest), s.reachableWidth(s.uniformised, left), whole.value.Lower)
}

// sampleError covers the products and sums that make a sample.
func (s *partialSum) sampleError() wide.Interval {
	return wide.Roundings(int64(min(len(s.current), chunkRows) + entryRoundings + 5))
}

// rescaled allows for the roundings of the steps, for leaps, and for the scale of the distribution.
func (s *partialSum) rescaled(e estimate) estimate {
	factor := wide.Roundings(s.terms * s.stepRoundings()).Mul(s.sampleError()).Div(point(top))
	e.value, e.leaked = widen(e.value, point(s.doubt).Mul(s.ceiling)).Mul(factor), e.leaked.Mul(factor)
	return e
}
