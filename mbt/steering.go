package mbt

import "context"

// firstPatience is how often the tester waits in vain for an output, before it has
// run out of other things to try.
const firstPatience = 3

// A compass is what the free tests of a run share.
type compass struct {
	patience int
	arrivals map[*edge]int
	// A search for new events that fails is costly, so it is left out ever more often.
	pause, skipped int
}

// A steering drives a free test towards the nearest thing that is new: first a goal, a
// label or a class of events, and else a transition.
type steering struct {
	navigator
	*compass
	start   int  // the step at which it took over
	planned bool // it has found something new
	idle    bool // it has found nothing new within the horizon
	stumped bool // it has found no way to an input that was never sent
}

func (r *run) steering() *steering {
	n := navigator{patience: r.compass.patience, arrivals: r.compass.arrivals, dares: dareFreely, withheld: map[*edge]bool{}}
	return &steering{navigator: n, compass: &r.compass}
}

func (d *steering) step(ctx context.Context, s *session) bool {
	r := s.run
	if len(s.steps)-d.start >= r.Length {
		r.covered = r.covered || r.UntilCovered && s.inputs == 0 && !d.planned // a system that only talks
		return false
	}
	if r.finished || r.result.Steps >= r.Steps {
		return false
	}
	if r.Random {
		return wander(ctx, s)
	}
	const plans = 3
	for range plans {
		if d.follow(ctx, s) {
			return true
		}
		if d.choose(s) {
			d.idle, d.planned = false, true
			continue
		}
		if !d.runDry(s) {
			return false
		}
		break
	}
	return d.follow(ctx, s) || wander(ctx, s)
}

// runDry takes it that nothing new is within reach, and reports whether to go on at random.
func (d *steering) runDry(s *session) bool {
	switch r, fresh := s.run, s.inputs == 0 && !s.mustListen(); {
	case r.UntilCovered:
		r.covered = r.covered || fresh
		return !fresh
	case d.idle:
	case fresh || len(s.steps) == 0:
		d.compass.patience, d.idle = min(2*d.compass.patience, 1<<20), true
	case !r.Continue && !s.mustListen():
		return false // a reset may bring more into reach
	}
	return true
}

// choose plans a route.
func (d *steering) choose(s *session) bool {
	r, horizon := s.run, s.run.Horizon
	// An input with many values must not take up the whole run.
	if r.halfDone() && r.goal == nil && !d.stumped && len(r.unsent()) > 0 {
		d.stumped = !d.plan(s, horizon, ownEdges, func(e *edge) bool { return e.action.kind == Input && !e.class.usage.seen })
		if !d.stumped {
			return true
		}
	}
	if d.idle {
		horizon = 0
	}
	far := !d.idle && (d.skipped >= d.pause || r.UntilCovered && s.inputs == 0)
	reach := 0
	if d.skipped++; far {
		reach = horizon
	}
	found := d.plan(s, reach, ownEdges, func(e *edge) bool { return d.novel(r, e) })
	if far {
		if d.skipped, d.pause = 0, min(2*d.pause+1, 256); found {
			d.pause = 0
		}
	}
	return found || !r.UntilCovered && d.plan(s, horizon, ownEdges, func(e *edge) bool { return !e.tried && e.action.kind != Hidden })
}

func (d *steering) novel(r *run, e *edge) bool {
	if r.goal != nil {
		return r.goal(e.to)
	}
	class := e.class
	if r.finite {
		class = e.variant
	}
	if e.action.kind != Hidden && !class.seen && class.misses < 2*d.navigator.patience {
		return true
	}
	for i, l := range r.labels {
		if r.reached[i] == 0 && !l.invariant && !e.tried && r.hasLabel(e.to, i) {
			return true
		}
	}
	return false
}
