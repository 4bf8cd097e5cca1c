package mbt

import "context"

// initialMaxMisses is how often the tester waits in vain for an output, before it has
// run out of other things to try.
const initialMaxMisses = 3

// A steeringState is what the free tests of a run share.
type steeringState struct {
	maxMisses int
	arrivals  map[*edge]int
	// A search for new events that fails is costly, so it is left out ever more often.
	pause, skipped int
	budget         searchBudget
	explored       bool // the states within the horizon have their edges
}

// A steeringDriver drives a free test towards the nearest thing that is new: first a goal, a
// label or a class of events, and else a transition.
type steeringDriver struct {
	navigator
	*steeringState
	start   int  // the step at which it took over
	planned bool // it has found something new
	idle    bool // it has found nothing new within the horizon
	hurried bool // its last search was cut short by the budget
	noRoute bool // it has found no way to an input that was never sent
}

func (r *run) newSteeringDriver() *steeringDriver {
	n := navigator{maxMisses: r.steering.maxMisses, arrivals: r.steering.arrivals, policy: speculateIfNeeded, withheld: map[*edge]bool{}}
	d := &steeringDriver{navigator: n, steeringState: &r.steering}
	if r.goal != nil || r.UntilCovered || r.Random { // a verdict rests on their searches, if they make any
		return d
	}
	if !d.explored { // coverage needs those states in any case
		r.exploreAll()
		d.explored, r.graph.work = true, 0
	}
	d.mayOpen = func() bool {
		d.hurried = d.hurried || !r.maySearch()
		return !d.hurried
	}
	return d
}

func (d *steeringDriver) step(ctx context.Context, s *session) bool {
	r := s.run
	if len(s.steps)-d.start >= r.Length {
		r.covered = r.covered || r.UntilCovered && s.inputs == 0 && !d.planned // a system that only talks
		return false
	}
	if r.finished || r.result.Steps >= r.Steps {
		return false
	}
	if r.Random {
		return randomStep(ctx, s)
	}
	const plans = 3
	for range plans {
		if d.follow(ctx, s) {
			return true
		}
		if r.charge(func() bool { return d.choose(s) }) {
			d.idle, d.planned = false, true
			continue
		}
		if !d.hurried && !d.outOfTargets(s) {
			return false
		}
		break
	}
	return d.follow(ctx, s) || randomStep(ctx, s)
}

// outOfTargets is called when nothing new is within reach. It reports whether to go on at random.
func (d *steeringDriver) outOfTargets(s *session) bool {
	switch r, fresh := s.run, s.inputs == 0 && !s.mustListen(); {
	case r.UntilCovered:
		r.covered = r.covered || fresh
		return !fresh
	case d.idle:
	case fresh || len(s.steps) == 0:
		d.steeringState.maxMisses, d.idle = min(2*d.steeringState.maxMisses, 1<<20), true
	case !r.Continue && !s.mustListen():
		return false // a reset may bring more into reach
	}
	return true
}

// choose plans a route.
func (d *steeringDriver) choose(s *session) bool {
	r, horizon := s.run, s.run.Horizon
	d.hurried = false
	// An input with many values must not take up the whole run.
	if r.halfDone() && r.goal == nil && !d.noRoute && len(r.unsent()) > 0 {
		d.noRoute = !d.plan(s, horizon, ownEdges, func(e *edge) bool { return e.Action.Kind == Input && !e.class.usage.seen })
		if !d.noRoute {
			return true
		}
	}
	near := d.idle || d.mayOpen != nil && !d.mayOpen()
	if near {
		horizon = 0
	}
	far := !near && (d.skipped >= d.pause || r.UntilCovered && s.inputs == 0)
	d.skipped++
	reach := 0
	if far {
		reach = horizon
	}
	found := d.plan(s, reach, ownEdges, func(e *edge) bool { return d.isNew(r, e) })
	if far {
		d.skipped, d.pause = 0, min(2*d.pause+1, 256)
		if found {
			d.pause = 0
		}
	}
	return found || !r.UntilCovered && d.plan(s, horizon, ownEdges, func(e *edge) bool { return !e.tried && e.Action.Kind != Hidden })
}

func (d *steeringDriver) isNew(r *run, e *edge) bool {
	if r.goal != nil {
		return r.goal(e.to)
	}
	class := e.class
	if r.finite {
		class = e.variant
	}
	if e.Action.Kind != Hidden && !class.seen && class.misses < 2*d.navigator.maxMisses {
		return true
	}
	for i, l := range r.Labels {
		if r.reached[i] == 0 && !l.Invariant && !e.tried && r.hasLabel(e.to, i) {
			return true
		}
	}
	return false
}
