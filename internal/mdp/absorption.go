package mdp

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/num/interval"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/sys/parallel"
	"github.com/odds/odds/label"
)

// A Chance is the probability that a run ends in some class.
type Chance struct {
	// Ends has the least and the greatest.
	Ends [2]dtmc.Value
	// Decisive is the first state in which the choice of action changes it, or -1 if none is known to.
	Decisive int
}

// Absorption returns the chance of each class. It calls class with one state of each maximal
// end component in reach in which a fair run can stay, for a number in [0, classes).
//
// The greatest probability of coming to an unexplored state is returned on its own, and is
// also part of every upper bound.
func Absorption(ctx context.Context, model *sparse.Model, fairness sparse.Fairness, from, classes int, class func(state int) int, options dtmc.Options) (chances []Chance, unexplored dtmc.Value, err error) {
	if from < 0 || from >= model.States() {
		return nil, unexplored, fmt.Errorf("no state %d in a model of %d states", from, model.States())
	}
	if classes < 0 || classes >= math.MaxInt32 {
		return nil, unexplored, fmt.Errorf("cannot sort runs into %d classes", classes)
	}
	run := Run{Model: model, Fairness: fairness, Optimum: Greatest, From: label.NewSet(model.States())}
	run.Moving = run.From.Not()
	run.From.Add(from)
	options.Signs = false
	q, err := run.ask(ctx, request{query: Reach}, options)
	if err != nil {
		return nil, unexplored, err
	}
	a := &absorption{question: q, from: from}
	if err := a.classify(ctx, classes, class); err != nil {
		return nil, unexplored, err
	}
	if a.ancestry, err = newAncestry(ctx, model, q.plan); err != nil {
		return nil, unexplored, err
	}
	// Each worker has vectors of its own, so a very large model gets few.
	const mostTransitions = 1 << 24
	workers := make([]*absorber, max(1, min(options.Workers, mostTransitions/(len(model.Target)+1))))
	workers[0] = a.newAbsorber()
	workers[0].trace(a.ends[classes])
	open, err := workers[0].chance(ctx, classes, Greatest)
	if err != nil {
		return nil, unexplored, err
	}
	a.doubt = interval.Interval{Lower: interval.Zero, Upper: open.Upper}
	chances = make([]Chance, classes)
	err = parallel.Do(len(workers), classes, func(worker, class int) (err error) {
		if workers[worker] == nil {
			workers[worker] = a.newAbsorber()
		}
		chances[class], err = workers[worker].solve(ctx, class)
		return err
	})
	if err != nil {
		return nil, unexplored, err
	}
	return chances, open.Value(), nil
}

// An absorption is what the solves for all classes share.
type absorption struct {
	question *question
	ancestry *ancestry
	from     int
	ends     [][]int32         // by class, a state of each end; the unexplored states are the last class
	classOf  []int32           // of those states
	doubt    interval.Interval // what the unexplored states may add to a chance
}

// An absorber solves one class after another, each over the states that can reach it.
type absorber struct {
	*absorption
	question // a copy, whose Optimum changes
	*ancestors
	quick    *solver[span]
	careful  *solver[interval.Interval]
	decisive int32 // for the class in hand
}

func (a *absorption) newAbsorber() *absorber {
	return &absorber{absorption: a, question: *a.question, ancestors: a.ancestry.newAncestors()}
}

func (a *absorption) classify(ctx context.Context, classes int, class func(state int) int) error {
	q := a.question
	q.plan.collapsed = map[int32]*collapsed{}
	a.ends, a.classOf = make([][]int32, classes+1), huge.Make[int32](q.Model.States())
	index := huge.Repeat[int32](none, q.Model.States())
	for i := range q.plan.components() {
		states := q.plan.component(i)
		var ends []int32
		switch {
		case len(states) == 1 && onlyTo(successors(q.Model, states[0]), states[0]):
			ends = states
		case len(states) > 1 || canStay(q.Model, states[0]):
			c, err := q.collapse(ctx, states, index)
			if err != nil {
				return err
			}
			for _, stay := range c.stays {
				ends = append(ends, stay.states[0])
			}
		}
		for _, state := range ends {
			k := classes
			if !q.stops(state) {
				k = class(int(state))
				if k < 0 || k >= classes {
					return fmt.Errorf("state %d is in class %d, but there are %d classes", state, k, classes)
				}
			}
			a.ends[k], a.classOf[state] = append(a.ends[k], state), int32(k)
		}
	}
	return nil
}

func (a *absorber) solve(ctx context.Context, class int) (found Chance, err error) {
	a.trace(a.ends[class])
	a.decisive = none
	for _, optimum := range [...]Optimum{Greatest, Least} {
		chance, err := a.chance(ctx, class, optimum)
		if err != nil {
			return found, err
		}
		found.Ends[optimum-Least] = chance.Add(a.doubt).Meet(interval.Probability).Value()
	}
	found.Decisive = int(a.decisive)
	return found, nil
}

// chance returns the probability of the class that has been traced.
func (a *absorber) chance(ctx context.Context, class int, optimum Optimum) (chance interval.Interval, err error) {
	a.Optimum, chance = optimum, interval.Probability
	if !a.options.Exact {
		if a.quick == nil {
			a.quick, err = newSolver(ctx, &a.question, newFloats(a.Model, a.options))
		}
		if err == nil {
			chance, err = absorb(ctx, a, a.quick, int32(class))
		}
	}
	if err == nil && !chance.Within(a.options.Precision/2) {
		if a.careful == nil {
			a.careful, err = newSolver(ctx, &a.question, newPrecise(a.Model, a.options))
		}
		if err == nil {
			chance, err = absorb(ctx, a, a.careful, int32(class))
		}
	}
	return chance, err
}

// absorb solves the components that have been traced. All other values are 0, as it leaves them all.
func absorb[V number[V]](ctx context.Context, a *absorber, s *solver[V], class int32) (interval.Interval, error) {
	s.payoff = func(state int32) V {
		if a.classOf[state] == class {
			return signed(s.Optimum, s.one)
		}
		return s.zero
	}
	for i, component := range a.traced {
		if i%checkEvery == 0 && ctx.Err() != nil {
			return interval.Probability, ctx.Err()
		}
		states := a.plan.component(int(component))
		if useful := a.useful[states[0]]; useful != nil {
			s.values[states[0]] = s.solveFan(states[0], useful)
		} else if err := s.solveComponent(ctx, states); err != nil {
			return interval.Probability, err
		}
	}
	chance := s.num.Interval(signed(s.Optimum, s.values[a.from]))
	if a.decisive == none && len(a.ends[len(a.ends)-1]) == 0 { // The values leave the unexplored states out.
		a.decisive = s.firstUneven(a.ancestors)
	}
	for _, component := range a.traced {
		for _, state := range a.plan.component(int(component)) {
			s.values[state] = s.zero
		}
	}
	return chance, nil
}

// firstUneven returns the first of the traced states whose rows are not all worth the same, or none.
func (s *solver[V]) firstUneven(a *ancestors) int32 {
	found := int32(none)
	for _, component := range slices.Backward(a.traced) {
		for _, state := range s.plan.component(int(component)) {
			first, end := s.Model.Rows(int(state))
			if end-first > 1 && (found == none || state < found) && s.differ(s.worths(state, a.useful[state])) {
				found = state
			}
		}
	}
	return found
}

// differ reports whether one of some numbers is surely below another.
func (s *solver[V]) differ(numbers iter.Seq[V]) bool {
	highest, lowest := s.infinity.Neg(), s.infinity // of the lower ends, and of the upper ones
	for x := range numbers {
		lower, upper := s.num.Ends(x)
		highest, lowest = highest.Max(lower), lowest.Neg().Max(upper.Neg()).Neg()
	}
	return s.num.Below(lowest, highest)
}

// solveFan is solveState for a fan.
func (s *solver[V]) solveFan(state int32, useful []int) V {
	best := s.infinity.Neg()
	for value := range s.worths(state, useful) {
		best = best.Max(value)
	}
	return best.Meet(signed(s.Optimum, s.one).Hull(s.zero))
}

// worths yields the values of a state's rows. Of a fan it looks only at the useful transitions, which are
// in order. The others lead to the value 0, and that is yielded once for all the rows that have no more.
func (s *solver[V]) worths(state int32, useful []int) iter.Seq[V] {
	return func(yield func(V) bool) {
		first, end := s.Model.Rows(int(state))
		if useful == nil {
			for row := first; row < end; row++ {
				if !yield(s.mean(row)) {
					break
				}
			}
			return
		}
		rows := 0
		for ; len(useful) > 0; rows++ {
			row, _ := slices.BinarySearch(s.Model.RowStart[first:end+1], useful[0]+1)
			row += first - 1
			count, _ := slices.BinarySearch(useful, s.Model.RowStart[row+1])
			if !yield(s.partOfMean(row, useful[:count])) {
				return
			}
			useful = useful[count:]
		}
		if rows < end-first {
			yield(s.zero)
		}
	}
}

func (s *solver[V]) mean(row int) V {
	targets, probs := transitions(s.Model, row)
	return s.num.Mean(targets, probs, s.values)
}

// partOfMean adds up some transitions of a row.
func (s *solver[V]) partOfMean(row int, part []int) V {
	if len(part) == s.Model.RowStart[row+1]-s.Model.RowStart[row] {
		return s.mean(row)
	}
	sum := s.zero
	for _, k := range part {
		sum = sum.Add(s.values[s.Model.Target[k]].Mul(s.num.Fraction(s.Model.Prob[k])))
	}
	return sum
}
