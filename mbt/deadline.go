package mbt

import (
	"fmt"
	"iter"
	"time"
)

// The age of an output is how long it has surely been due. Only the time in the adapter counts,
// so a slow tester blames no system.

// dueEdges yields the outputs that the system owes in a node.
func (n *node) dueEdges() iter.Seq[*edge] {
	return func(yield func(*edge) bool) {
		for _, e := range n.edges {
			if e.Action.Kind == Output && e.Allowed() && !e.Action.Optional && !yield(e) {
				return
			}
		}
	}
}

// age adds a time to the outputs that are due in every candidate, and forgets the others.
func (s *session) age(d time.Duration) {
	if !s.run.timed {
		return
	}
	var ages map[*class]time.Duration
	for _, c := range s.candidates {
		if !c.settled() || !s.lingers(c.node) {
			continue
		}
		own := map[*class]time.Duration{}
		for e := range c.node.dueEdges() {
			if _, shared := ages[e.variant]; shared || ages == nil {
				own[e.variant] = s.ages[e.variant] + d
			}
		}
		ages = own
	}
	s.ages = ages
}

// patience returns how long to listen, and whether the model's time passes meanwhile. It does not if
// an output with no deadline is awaited, or the reply to a call, since that may long have been on its way.
func (s *session) patience(due bool) (wait time.Duration, timePasses bool) {
	usual := s.run.Quiet
	if due {
		usual = s.run.Timeout
	}
	if !s.run.timed {
		return usual, false
	}
	timePasses = true
	for _, c := range s.candidates {
		for e := range c.node.dueEdges() {
			limit := usual
			if e.Action.Within != nil { // a nanosecond more, so that an output at the deadline is heard
				limit = max(*e.Action.Within-s.ages[e.variant], 0) + s.run.slack + time.Nanosecond
			}
			wait = max(wait, limit)
			timePasses = timePasses && e.Action.Within != nil && e.Action.Call == nil
		}
	}
	if !due || wait == 0 {
		wait = max(wait, usual)
	}
	return wait, timePasses
}

// lateness says how a reply has missed its deadline, if it has by each of the edges that it may be.
func (s *session) lateness(edges []*edge) (message string) {
	for _, e := range edges {
		age := s.ages[e.variant]
		if e.Action.Within == nil || age <= *e.Action.Within+s.run.slack {
			return ""
		}
		message = fmt.Sprintf("it was due within %v, and came after %v", *e.Action.Within, age)
	}
	return message
}

// missedDeadline says which deadline a silence has let pass, if any.
func (s *session) missedDeadline() string {
	for _, c := range s.candidates {
		for e := range c.node.dueEdges() {
			if e.Action.Within != nil {
				return fmt.Sprintf("%s was due within %v", e.Event, *e.Action.Within)
			}
		}
	}
	return ""
}
