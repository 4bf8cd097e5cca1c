package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/odds/odds/internal/engine/estimate"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/label"
)

const cutShortNote = "runs are cut short when "

// A crew is the workers of one pass of an experiment.
type crew struct {
	*experiment
	descendingMaps bool

	mu     sync.Mutex
	judges []*judge
}

func (c *crew) source(ctx context.Context) estimate.Source {
	return func() (estimate.Sampler, error) {
		var judges []*judge
		for _, t := range c.trials {
			j, err := c.newJudge(ctx, t)
			if err != nil {
				return nil, err
			}
			judges = append(judges, j)
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.judges = append(c.judges, judges...)
		return func(rewind func() *rand.Rand, open []bool, seen []estimate.Observation) error {
			for _, j := range judges {
				if err := j.run(rewind, open, seen); err != nil {
					return err
				}
			}
			return nil
		}, nil
	}
}

// findings gathers what the workers met, in an order that is not theirs.
func (c *crew) findings() (notes, assumptions, mapRanges []string) {
	assumptions = []string{}
	remarks, held := map[string]int{}, map[string]bool{}
	for _, j := range c.judges {
		assumptions, mapRanges = append(assumptions, j.Assumptions()...), append(mapRanges, j.MapRanges()...)
		for cause := range j.causes {
			notes = append(notes, cutShortNote+string(cause))
		}
		for _, note := range j.Notes() {
			remarks[note]++
		}
		for _, name := range j.labels {
			held[name] = held[name] || !slices.Contains(j.unseen, name)
		}
	}
	for note, judges := range remarks {
		if judges == len(c.judges) { // such as that there was no draw
			notes = append(notes, note)
		}
	}
	for name, ever := range held {
		if !ever {
			notes = append(notes, fmt.Sprintf("the label %q never held in the sampled runs", name))
		}
	}
	for _, t := range c.trials {
		for _, p := range t.properties {
			if t.countsSteps(p) && !c.names.ownSteps {
				notes = append(notes, Escape(p.String())+` counts the steps of its chain; to count what the program does, use a reward bound such as F{"draws"}<=3`)
			}
		}
	}
	sorted := func(list []string) []string { slices.Sort(list); return slices.Compact(list) }
	assumptions = sorted(assumptions)
	for _, q := range c.plan.Questions {
		if q.Most > 0 {
			assumptions = append(assumptions, fmt.Sprintf("for %s, every run reaches the goal, if there is one, and collects from 0 to %s (--reward-bound)", q.Text, floatText(q.Most)))
		}
	}
	return sorted(notes), assumptions, sorted(mapRanges)
}

// A judge makes one worker's runs of a trial.
type judge struct {
	walker
	trial
	x        *experiment
	observer observer
	monitors []*logic.Monitor
	indices  []int // in the scope, of each of the view's rewards
	causes   map[cutShort]bool
	unseen   []string // the labels that have not held yet

	// These are of the run in hand.
	watching      []*logic.Monitor
	states        int64
	paid, earning []*big.Rat
	outcome       estimate.Observation
	err           error
}

func (c *crew) newJudge(ctx context.Context, t trial) (*judge, error) {
	v := t.view
	v.descendingMaps = c.descendingMaps
	w, err := c.subject.walker(ctx, v, t.everyState, c.options.RunSteps)
	if err != nil {
		return nil, err
	}
	j := &judge{walker: w, trial: t, x: c.experiment, observer: observer{w, t.job}, causes: map[cutShort]bool{}, unseen: slices.Clone(t.labels)}
	j.paid, j.earning = make([]*big.Rat, len(c.names.Rewards)), make([]*big.Rat, len(c.names.Rewards))
	for _, name := range v.rewards {
		j.indices = append(j.indices, slices.Index(c.names.Rewards, name))
	}
	for _, p := range t.properties {
		monitor, err := p.Monitor(j.observer)
		if err != nil {
			return nil, err
		}
		j.monitors = append(j.monitors, monitor)
	}
	return j, nil
}

func (j *judge) run(rewind func() *rand.Rand, open []bool, seen []estimate.Observation) error {
	j.watching, j.states, j.outcome, j.err = j.watching[:0], 0, estimate.Observation{}, nil
	for i, monitor := range j.monitors {
		if open[j.places[i]] {
			monitor.Reset()
			j.watching = append(j.watching, monitor)
		}
	}
	if len(j.watching) == 0 && !j.outcomes {
		return nil
	}
	err := j.walk(rewind(), j)
	if cause, ok := errors.AsType[cutShort](cmp.Or(err, j.err)); ok {
		j.causes[cause] = true
	} else if err = cmp.Or(err, j.err); err != nil {
		return err
	}
	if j.outcomes {
		seen[0] = j.outcome
	}
	for i, place := range j.places {
		if open[place] {
			if seen[place], err = observation(j.monitors[i].Finding(), j.x.plan.Questions[place]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *judge) visit(state []byte, paid []*big.Rat) bool {
	j.states++
	if j.states > j.x.options.RunLength {
		j.err = cutShort(fmt.Sprintf("they pass %d states; raise the limit with --max-length", j.x.options.RunLength))
		return false
	}
	j.unseen = slices.DeleteFunc(j.unseen, func(name string) bool { return j.observer.Holds(name, state) })
	j.spread(paid)
	for i, name := range j.view.rewards {
		if j.names.rewards[name].inStates {
			j.earning[j.indices[i]] = j.StateReward(name, state)
		}
	}
	more := j.outcomes
	for _, monitor := range j.watching {
		j.err = cmp.Or(j.err, monitor.See(state, j.paid, j.earning))
		more = more || !monitor.Finding().Settled()
	}
	return more && j.err == nil
}

func (j *judge) stay(state []byte, paid []*big.Rat) {
	j.spread(paid)
	for _, monitor := range j.watching {
		j.err = cmp.Or(j.err, monitor.Stay(j.paid))
	}
	if !j.outcomes {
		return
	}
	j.outcome = estimate.Observation{Status: estimate.Yes, Outcome: string(j.OutcomeKey(state))}
	for _, watch := range j.view.watches { // the result, if it is a number
		value := j.Value(watch.Name, state)
		j.outcome.Numeric, j.outcome.Amount = value.Kind != label.Absent, value.Float
		if value.Number != nil {
			j.outcome.Amount, _ = nearestFloat(value.Number)
		}
	}
}

// spread puts amounts in the order of the scope.
func (j *judge) spread(paid []*big.Rat) {
	for i, index := range j.indices {
		j.paid[index] = nil
		if i < len(paid) {
			j.paid[index] = paid[i]
		}
	}
}

func nearestFloat(x *big.Rat) (nearest float64, exact bool) {
	if x.IsInt() && x.Num().BitLen() <= 53 { // Rat.Float64 allocates
		return float64(x.Num().Int64()), true
	}
	return x.Float64()
}

func observation(finding logic.Finding, q estimate.Question) (seen estimate.Observation, err error) {
	switch {
	case finding.Excluded:
		seen.Status = estimate.Excluded
	case finding.Verdict == logic.Holds:
		seen.Status = estimate.Yes
	case finding.Verdict == logic.Fails:
		return estimate.Observation{Status: estimate.No}, nil
	}
	if q.Kind != estimate.Mean {
		return seen, nil
	}
	amount, exact := nearestFloat(finding.Amount)
	if q.Most > 0 && amount > q.Most {
		return seen, fmt.Errorf("%s: a run collected %s, which is more than --reward-bound %s", Escape(q.Text), floatText(amount), floatText(q.Most))
	}
	seen.Amount = amount
	if !exact && (math.IsInf(amount, 1) || new(big.Rat).SetFloat64(amount).Cmp(finding.Amount) > 0) {
		seen.Amount = math.Nextafter(amount, 0)
	}
	return seen, nil
}
