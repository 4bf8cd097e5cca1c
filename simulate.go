package odds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/internal/engine/estimate"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/label"
)

// The settings of SimulateOptions that name none.
const (
	DefaultSimulatePrecision = 0.01
	DefaultConfidence        = 0.99
	DefaultRunSteps          = 1_000_000
	DefaultRunLength         = 100_000
)

// SimulateOptions say what to estimate and how well. The zero value asks for
// the distribution of outcomes.
type SimulateOptions struct {
	// These are as in Options. Several workers may call a custom label at once.
	Properties []string
	File       *logic.File
	Picks      []string
	Labels     []CustomLabel
	MapOrder   string
	Force      bool // for SimulateShard

	// Precision is the widest interval that counts as an answer. It is absolute.
	Precision float64
	// Confidence is the least chance that all the intervals and verdicts are right together.
	Confidence float64
	// Seed decides every run, whatever the number of Workers.
	Seed uint64
	// Workers make runs at the same time. The default is one for each core.
	Workers int
	// MaxRuns, if positive, is when to give up, and no sooner.
	MaxRuns int64
	// RunSteps and RunLength cut a run short: at that many instructions of a Go
	// program after its first draw, or at that many states.
	RunSteps, RunLength int64
	// RewardBound, if positive, promises that for each expected reward every run
	// reaches the goal and collects from 0 to that much. Without it there is no upper bound.
	RewardBound float64
}

// Validate reports an option that is out of range. Simulate calls it.
func (o SimulateOptions) Validate() error {
	const mostWorkers = 4096
	switch {
	case o.Workers < 0 || o.Workers > mostWorkers:
		return fmt.Errorf("--workers must be from 1 to %d, not %d", mostWorkers, o.Workers)
	case o.RunSteps < 0 || o.RunLength < 0:
		return errors.New("--max-steps and --max-length must be positive")
	case !(o.RewardBound >= 0) || o.RewardBound > estimate.LargestAmount:
		return fmt.Errorf("--reward-bound must be above 0 and at most %g, not %g", estimate.LargestAmount, o.RewardBound)
	}
	return cmp.Or(o.plan().Validate(), o.questions().Validate())
}

func (o SimulateOptions) questions() Options {
	return Options{Properties: o.Properties, File: o.File, Picks: o.Picks, Labels: o.Labels, MapOrder: o.MapOrder}
}

func (o SimulateOptions) plan() estimate.Plan {
	return estimate.Plan{
		Seed: o.Seed, MaxRuns: o.MaxRuns,
		Precision: cmp.Or(o.Precision, DefaultSimulatePrecision), Confidence: cmp.Or(o.Confidence, DefaultConfidence),
	}
}

// Simulate estimates by sampling what [Model.Check] computes. It needs no memory
// for states, and continuous draws are no obstacle.
//
// When ctx ends, it reports the bounds so far, which hold with the same confidence;
// see Report.Answered. It returns an error for a property that runs cannot decide,
// and if a run does something that cannot be modelled.
func (m *Model) Simulate(ctx context.Context, options SimulateOptions) (*Simulation, error) {
	x, err := m.newExperiment(options)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	s, mapRanges, err := x.simulate(ctx, options.MapOrder == descending)
	if err == nil && options.MapOrder == "" && len(mapRanges) > 0 {
		err = x.simulateOtherOrder(ctx, s, mapRanges)
	}
	if err != nil {
		return nil, err
	}
	s.Seconds = Seconds{Load: m.loadSeconds, Explore: time.Since(start).Seconds()}
	return s, nil
}

// An experiment is a job that is answered by sampling.
type experiment struct {
	*job
	options SimulateOptions
	subject sampledTarget
	plan    estimate.Plan
	trials  []trial
}

// A trial is the properties that one walk decides. With none, it is for the outcome.
type trial struct {
	*group
	everyState bool
}

func (m *Model) newExperiment(options SimulateOptions) (*experiment, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	subject, ok := m.target.(sampledTarget)
	if !ok {
		return nil, errors.New("this kind of target cannot be simulated")
	}
	j, err := m.newJob(options.questions())
	if err != nil {
		return nil, err
	}
	properties, err := j.parse()
	if err != nil {
		return nil, err
	}
	options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	options.RunSteps, options.RunLength = cmp.Or(options.RunSteps, DefaultRunSteps), cmp.Or(options.RunLength, DefaultRunLength)
	x := &experiment{job: j, options: options, subject: subject, plan: options.plan()}
	if len(properties) == 0 {
		return x, x.askOutcomes()
	}
	var plain, exacting []int
	for i, p := range properties {
		everyState, err := x.ask(p)
		if err != nil {
			return nil, err
		}
		if everyState {
			exacting = append(exacting, i)
		} else {
			plain = append(plain, i)
		}
	}
	x.addTrials(properties, plain, false)
	x.addTrials(properties, exacting, true)
	return x, nil
}

func (x *experiment) askOutcomes() error {
	if x.names.prism {
		return errors.New("a PRISM model has no outcomes to list; give a property with -p or --props")
	}
	g := &group{job: x.job, outcomes: true}
	if result, ok := x.numericResult(); ok {
		g.watch(result.Name)
	}
	x.trials, x.plan.Questions = []trial{{group: g}}, []estimate.Question{{Kind: estimate.Distribution}}
	return nil
}

func (x *experiment) ask(p *logic.Property) (everyState bool, err error) {
	sampling, err := p.Sampling()
	if err != nil {
		return false, err
	}
	needs := p.Needs()
	if !x.names.prism && slices.Contains(needs.Labels, label.Init) {
		return false, fmt.Errorf(`%s: a sampled run cannot tell when it is back in "init"; odds check can`, Escape(p.String()))
	}
	q := estimate.Question{Text: p.String(), Name: p.Name(), Kind: estimate.Probability, Relation: sampling.Relation, Bound: sampling.Bound}
	if sampling.Expectation {
		q.Kind, q.Most = estimate.Mean, x.options.RewardBound
		for _, index := range needs.Rewards {
			if name := x.names.Rewards[index]; q.Most == 0 && !x.names.rewards[name].neverNegative {
				return false, fmt.Errorf("%s: the reward %q is not known to lie in any range, so samples do not bound its mean; "+
					"if a run collects from 0 to B, say so with --reward-bound B, or use odds check", Escape(p.String()), name)
			}
		}
	}
	x.plan.Questions = append(x.plan.Questions, q)
	return x.names.prism || sampling.EveryState || x.countsSteps(p), nil
}

func (x *experiment) addTrials(all []*logic.Property, places []int, everyState bool) {
	var chosen []*logic.Property
	for _, place := range places {
		chosen = append(chosen, all[place])
	}
	for _, g := range x.groups(chosen) {
		for i, among := range g.places {
			g.places[i] = places[among]
		}
		x.trials = append(x.trials, trial{g, everyState})
	}
}

func (x *experiment) simulate(ctx context.Context, descendingMaps bool) (s *Simulation, mapRanges []string, err error) {
	var workers *crew
	result, err := golang.Restarting(func() (*estimate.Result, error) {
		workers = &crew{experiment: x, descendingMaps: descendingMaps}
		return estimate.Run(ctx, x.plan, workers.source(ctx), x.options.Workers)
	})
	if err != nil {
		return nil, nil, err
	}
	s = newSimulation(x.plan, result, result.Stopped == nil)
	notes, assumptions, mapRanges := workers.findings()
	s.Notes, s.Assumptions = appendNew(s.Notes, notes...), assumptions
	return s, mapRanges, nil
}

// simulateOtherOrder refuses if maps in descending order give other answers.
func (x *experiment) simulateOtherOrder(ctx context.Context, s *Simulation, mapRanges []string) error {
	other, _, err := x.simulate(ctx, true)
	if err != nil {
		return fmt.Errorf("%w (with the map at %s in descending order; --map-order chooses one)", err, mapRanges[0])
	}
	if subject := s.contradiction(other); subject != "" {
		return fmt.Errorf("%s: %s depends on the order of a range over a map, which Go does not define\n"+
			"Sort the keys, or choose an order with --map-order", strings.Join(mapRanges, ", "), subject)
	}
	if s.Answered && !other.Answered {
		s.Answered = false
		s.note("the simulation with maps in descending order gave no answer to compare with")
	}
	return nil
}

// contradiction names a number for which the two intervals do not meet.
func (s *Simulation) contradiction(other *Simulation) string {
	apart := func(a, b Quantity) bool { return math.Max(a.Lower, b.Lower) > math.Min(a.Upper, b.Upper) }
	for i, result := range s.Results {
		if apart(result.Quantity, other.Results[i].Quantity) {
			return Escape(result.Property)
		}
	}
	for _, pair := range [][2]*Simulation{{s, other}, {other, s}} {
		listed := map[outcome.Key]*Quantity{}
		for _, outcome := range pair[1].Outcomes {
			listed[outcome.key] = &outcome.Quantity
		}
		for _, outcome := range pair[0].Outcomes {
			if apart(outcome.Quantity, *cmp.Or(listed[outcome.key], pair[1].Unlisted)) {
				return fmt.Sprintf("the probability of %q", outcome.Outcome)
			}
		}
	}
	return ""
}
