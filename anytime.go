package odds

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/label"
	"github.com/odds/odds/search"
)

// A lookout solves a chain while it grows, and ends the exploration as soon as
// the answers are good enough.
type lookout struct {
	*group
	system system
	meter  *meter
	// answers are the latest of each property, for when the last solve is cut short.
	answers map[*logic.Property]logic.Answer

	firstLook int // in states; 0 is never
	look      func(*explorer.Checkpoint) (explorer.Due, error)
	lookDue   explorer.Due
}

// watchOver makes the exploration stop for a lookout.
func (g *group) watchOver(ctx context.Context, system system, meter *meter, options *explorer.Options) *lookout {
	l := &lookout{group: g, system: system, meter: meter, answers: map[*logic.Property]logic.Answer{}}
	switch {
	case g.names.readWhole:
	case g.Search != "" || g.Frontier != nil:
		l.firstLook = 1
	case !g.names.prism:
		l.firstLook = search.Large
	}
	judge := func(c *explorer.Checkpoint) error { return l.judge(ctx, c) }
	l.look = (&pace{look: judge, precision: g.Precision, start: time.Now()}).checkpoint
	if !g.answering {
		// A chain that is handed out must be the same on every run, so the clock has no say.
		l.look = func(c *explorer.Checkpoint) (explorer.Due, error) {
			return explorer.Due{States: 2 * c.States}, judge(c)
		}
	}
	l.lookDue = explorer.Due{States: l.firstLook}
	options.Checkpoint, options.FirstCheckpoint = l.look, l.lookDue
	if g.Record != nil {
		options.FirstCheckpoint = explorer.Due{States: 1}
		options.Checkpoint = func(c *explorer.Checkpoint) (explorer.Due, error) { return l.recordAndLook(ctx, c) }
	}
	return l
}

// recordAndLook takes a reading for Options.Record each time the states have
// grown by a twentieth, and looks as well when that is due.
func (l *lookout) recordAndLook(ctx context.Context, c *explorer.Checkpoint) (_ explorer.Due, err error) {
	e, err := l.over(l.system, c.Graph())
	if err == nil {
		err = e.record(ctx)
	}
	due := l.lookDue
	if err == nil && (due.States > 0 && c.States >= due.States || due.Transitions > 0 && c.Transitions >= due.Transitions) {
		l.lookDue, err = l.look(c)
	}
	if ended(ctx, err) {
		err = nil
	}
	return explorer.Due{States: c.States + c.States/20 + 1}, err
}

func (e *exploration) unexploredProbability(ctx context.Context) (dtmc.Value, error) {
	return e.reachAtAll(ctx, e.unexploredStates())
}

func (e *exploration) record(ctx context.Context) error {
	unexplored, err := e.unexploredProbability(ctx)
	if err == nil {
		e.Record(e.graph.Len(), max(0, 1-unexplored.Upper))
	}
	return err
}

// recordLast takes the last reading, unless that would use up the budgets that the answers need.
func (e *exploration) recordLast(ctx context.Context) error {
	const share = 0.1
	ctx, release := e.budget().Stage(ctx, share)
	defer release()
	if err := e.record(ctx); !ended(ctx, err) {
		return err
	}
	return nil
}

func (l *lookout) judge(ctx context.Context, c *explorer.Checkpoint) error {
	if len(l.properties) == 0 && (l.Exact || l.names.prism || l.Progress == nil && c.Hopeless(l.Precision)) {
		return nil
	}
	if l.Progress == nil && slices.ContainsFunc(l.properties, l.waitsForTheEnd) && c.Hopeless(l.Precision) {
		return nil
	}
	e, err := l.over(l.system, c.Graph())
	if err != nil {
		return err
	}
	enough := false
	if len(l.properties) == 0 {
		enough, err = l.judgeOutcomes(ctx, e)
	} else {
		enough, err = l.judgeProperties(ctx, e)
	}
	switch {
	case ended(ctx, err) || errors.Is(err, dtmc.ErrTooLarge):
		return nil // the explorer stops by itself, or the last solve reports it
	case err == nil && enough:
		return explorer.ErrEnough
	}
	return err
}

// waitsForTheEnd reports whether p is still open, and sees nothing but how the
// program ends. Its interval is then about as wide as what is unexplored.
func (l *lookout) waitsForTheEnd(p *logic.Property) bool {
	known, tried := l.answers[p]
	needs := p.Needs()
	return tried && !l.settles(known) && !l.names.prism && !p.HasThreshold() && !needs.Alone && len(needs.Rewards)+len(l.labels) == 0 &&
		!slices.ContainsFunc(needs.Watches, func(watch label.Watch) bool { return !l.isResult(watch.Name) })
}

func (l *lookout) judgeOutcomes(ctx context.Context, e *exploration) (bool, error) {
	const rounding = 0.99 // each outcome's interval is a little wider than what is unexplored
	unexplored, err := e.unexploredProbability(ctx)
	if err != nil {
		return false, err
	}
	l.meter.show("unexplored", unexplored.Interval)
	if unexplored.Upper > rounding*l.Precision || !l.Relative || !l.answering {
		return unexplored.Upper <= rounding*l.Precision, nil
	}
	_, values, _, err := e.distribution(ctx, false)
	for _, value := range values {
		if !l.precise(value, false) {
			return false, err
		}
	}
	return err == nil, err
}

func (l *lookout) judgeProperties(ctx context.Context, e *exploration) (bool, error) {
	for _, p := range l.properties {
		if known, ok := l.answers[p]; ok && l.settles(known) {
			continue // more states can only narrow it
		}
		query, err := p.On(e.model)
		if err != nil {
			return false, err
		}
		answer, err := query.Answer(ctx, dtmc.Options{Precision: l.Precision})
		if err != nil {
			return false, err
		}
		l.answers[p] = answer
		l.meter.show(p.String(), answer.Interval)
		if !l.settles(answer) {
			return false, nil
		}
	}
	return true, nil
}

// settles reports whether exploring further would add nothing that was asked for.
func (l *lookout) settles(answer logic.Answer) bool {
	switch {
	case len(answer.Printed) > 0:
		return false
	case answer.Complete || answer.Verdict == logic.Holds || answer.Verdict == logic.Fails:
		return true
	}
	return answer.Verdict == 0 && !l.Exact && answer.Range == nil && l.precise(answer.Value, false)
}

// better returns what was known of a property earlier, if that beats an answer
// whose solve was cut short.
func (l *lookout) better(p *logic.Property, answer logic.Answer) logic.Answer {
	width := func(a logic.Answer) float64 { return math.Min(a.Upper-a.Lower, math.MaxFloat64) }
	if known, ok := l.answers[p]; ok && len(known.Printed) == 0 && (l.settles(known) || width(known) < width(answer)) {
		return known
	}
	return answer
}
