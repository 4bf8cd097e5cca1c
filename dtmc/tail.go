package dtmc

import (
	"context"
	"fmt"
	"slices"

	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sys/huge"
)

// maxStepBits limits the denominators of an exact query with a step bound.
const maxStepBits = 1 << 17

func limitFractions(steps int64) watcher[rational.Number] {
	earlier := 0
	return func(_ context.Context, s *stepper[rational.Number]) ([]rational.Number, error) {
		if s.done&(s.done-1) != 0 || s.done == steps {
			return nil, nil
		}
		bits := 0
		for _, state := range s.active() {
			if value := s.current[state]; !value.IsZero() {
				bits = max(bits, value.Rat().Denom().BitLen())
			}
		}
		// Once a run has had time to come round, growth goes on at the same rate.
		cyclic := s.done >= max(256, 2*int64(len(s.relevant)))
		if cyclic && float64(bits-earlier)*2/float64(s.done)*float64(steps) > maxStepBits {
			return nil, fmt.Errorf("%w: after %d steps the fractions would have more than %d bits", ErrTooLarge, steps, maxStepBits)
		}
		earlier = bits
		return nil, nil
	}
}

// A tail encloses later vectors of a stepper, all at once. A step only averages, so no
// state's value ever leaves the hull of the values that it can reach now; stepping that
// hull narrows it, and it goes on enclosing what follows.
//
// The values of a periodic component go round for ever. So a tail encloses only the
// vectors that are a whole number of periods ahead.
type tail struct {
	precision     float64
	period        int64
	current, next []wide.Interval
	depth         []int32    // of a state in its component, from 1
	transitions   float64    // that a step follows
	width         wide.Float // of the widest value at the latest check
	limit         limit
}

func (t *tail) watch(ctx context.Context, s *stepper[wide.Interval]) ([]wide.Interval, error) {
	const firstCheck = 64
	if s.fullStepsLeft()/4 < s.done { // too little to save
		return nil, nil
	}
	if t.current != nil {
		if err := t.step(ctx, s); err != nil {
			return nil, err
		}
	}
	if s.done < firstCheck || s.done&(s.done-1) != 0 {
		return nil, nil
	}
	if t.current != nil {
		return t.check(ctx, s)
	}
	n := len(s.current)
	if err := huge.Afford(ctx, 2*huge.Bytes[wide.Interval](n)); err != nil {
		return nil, err
	}
	t.current, t.next, t.depth = make([]wide.Interval, n), make([]wide.Interval, n), make([]int32, n)
	for _, state := range s.relevant {
		t.transitions += float64(s.Chain.RowStart[state+1] - s.Chain.RowStart[state])
	}
	return nil, t.restart(ctx, s)
}

// Amounts of work, in transitions followed.
const (
	workBeforeSolving = 1 << 16
	cheapWork         = 1 << 25
	endlessWork       = 1 << 39
)

// check returns the answer, or else restarts the tail. Where much work has not narrowed the
// values, and the rest would take hours, they are the answer, true but wide.
func (t *tail) check(ctx context.Context, s *stepper[wide.Interval]) ([]wide.Interval, error) {
	const leastSaving = 1024 // a solve costs as much as many steps
	values, err := t.finish(ctx, s)
	if err != nil || t.narrow(s, values) {
		return values, err
	}
	if err := t.restart(ctx, s); err != nil {
		return nil, err
	}
	spent, work := t.transitions*float64(s.done), t.transitions*float64(s.steps)
	if spent > workBeforeSolving && work > leastSaving*spent {
		if err := t.tighten(ctx, s, values); err != nil {
			return nil, err
		}
	}
	earlier := t.width
	t.width = widest(s, values)
	narrowing := t.width.Mul(wide.New(4)).Less(earlier)
	if t.narrow(s, values) || spent > cheapWork && work > endlessWork && !narrowing {
		return values, nil
	}
	return nil, nil
}

// tighten narrows values by the limit. The tail must have just been restarted.
func (t *tail) tighten(ctx context.Context, s *stepper[wide.Interval], values []wide.Interval) error {
	limits, err := t.limit.enclose(ctx, s, t.next)
	if limits == nil {
		return err
	}
	for state := range s.From.All() {
		values[state] = values[state].Meet(limits[state])
	}
	return nil
}

func widest(s *stepper[wide.Interval], values []wide.Interval) wide.Float {
	var widths wide.Interval
	for state := range s.From.All() {
		widths = widths.Hull(values[state].Sub(values[state]))
	}
	return widths.Upper
}

func (t *tail) step(ctx context.Context, s *stepper[wide.Interval]) error {
	_, err := s.step(ctx, t.next, t.current)
	t.current, t.next = t.next, t.current
	return err
}

// finish encloses the stepper's answer. The tail must then be restarted.
func (t *tail) finish(ctx context.Context, s *stepper[wide.Interval]) ([]wide.Interval, error) {
	left := s.steps - s.done
	sum := slices.Clone(s.sum)
	for phase := range t.period {
		if sum == nil && phase == left%t.period {
			return slices.Clone(t.current), nil
		}
		s.accumulate(sum, t.current, (left-phase-1)/t.period+1)
		if err := t.step(ctx, s); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

// narrow reports whether values have the precision. An answer that keeps shrinking never has,
// but will do once it is below every normal float64, unless the steps that are left are cheap.
func (t *tail) narrow(s *stepper[wide.Interval], values []wide.Interval) bool {
	work := t.transitions * float64(s.steps)
	for state := range s.From.All() {
		negligible := work > cheapWork && values[state].Upper.Less(wide.New(0x1p-1022))
		if !values[state].Within(t.precision) && !negligible {
			return false
		}
	}
	return true
}

// restart leaves in t.next the hull of all that each state can reach.
func (t *tail) restart(ctx context.Context, s *stepper[wide.Interval]) error {
	reachable := t.next
	copy(reachable, s.current)
	copy(t.current, s.current)
	clear(t.depth)
	t.period = 1
	return s.Chain.graph().Components(ctx, s.From.All(), s.stops, func(states []int32) error {
		if s.stops(states[0]) {
			t.depth[states[0]] = 1
			return nil
		}
		hull := reachable[states[0]]
		for _, state := range states {
			targets, _ := s.Chain.row(state)
			for _, target := range targets {
				hull = hull.Hull(reachable[target])
			}
		}
		for _, state := range states {
			reachable[state], t.current[state] = hull, hull
		}
		period := t.findPeriod(s.Chain, states)
		common := t.period / int64(rational.GCD(uint64(t.period), uint64(period))) * period
		if period > 1 && common <= s.done { // or going round once would cost more than all the steps so far
			t.period = common
			t.splitByPhase(s.current, states, int32(period))
		}
		return nil
	})
}

// splitByPhase gives each state of a periodic component the hull of the states that it can reach
// in whole periods, which are those of the same depth modulo the period.
func (t *tail) splitByPhase(values []wide.Interval, states []int32, period int32) {
	hulls := make([]wide.Interval, period)
	for _, state := range states {
		hulls[t.depth[state]%period] = values[state]
	}
	for _, state := range states {
		class := t.depth[state] % period
		hulls[class] = hulls[class].Hull(values[state])
	}
	for _, state := range states {
		t.current[state] = hulls[t.depth[state]%period]
	}
}

// findPeriod gives a component's states their depths. It returns the period of a bottom
// component, and 1 for any other. The components that it leads to must have depths.
func (t *tail) findPeriod(c *Chain, states []int32) (period int64) {
	leaves := slices.ContainsFunc(states, func(state int32) bool {
		targets, _ := c.row(state)
		return slices.ContainsFunc(targets, func(target int32) bool { return t.depth[target] > 0 })
	})
	t.depth[states[0]] = 1
	for queue := []int32{states[0]}; len(queue) > 0; queue = queue[1:] {
		targets, _ := c.row(queue[0])
		next := t.depth[queue[0]] + 1
		for _, target := range targets {
			if t.depth[target] == 0 {
				t.depth[target], queue = next, append(queue, target)
			} else if !leaves {
				period = int64(rational.GCD(uint64(period), uint64(next-t.depth[target])))
			}
		}
	}
	return max(period, 1)
}
