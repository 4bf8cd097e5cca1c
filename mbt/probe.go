package mbt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// probe runs the test that is known to pass, and says why it fails twice, if it does.
func (r *run) probe(ctx context.Context, conn *connection) (err error) {
	for range 2 {
		d := &scriptDriver{steps: r.Probe.Steps}
		switch s := r.test(ctx, conn, d, false); {
		case s.noVerdict != nil:
			err = s.noVerdict
		case s.failed() || s.stall() != nil || len(s.violations) > 0 && len(d.steps)+len(d.skipped) > 0:
			err = errors.New(s.violations[len(s.violations)-1].summary())
		case len(d.skipped) > 0:
			err = fmt.Errorf("%s could not be sent", d.skipped[0].Event)
		default:
			return nil
		}
		if conn.stuck {
			break
		}
	}
	return err
}

func (v *violation) summary() string {
	if n := len(v.steps); n > 0 && v.steps[n-1].Allowed != nil {
		return fmt.Sprintf("the reply %s breaks %s", v.steps[n-1].Event, v.rule)
	}
	return v.message
}

func (s *session) stall() *violation {
	if n := len(s.violations); n > 0 && s.violations[n-1].stall {
		return s.violations[n-1]
	}
	return nil
}

// confirm uses the probe to tell what a stall or an error was: the system's death, a
// fault that recurs, or neither.
func (r *run) confirm(ctx context.Context, s *session) {
	stall := s.stall()
	if r.Probe == nil || stall == nil && s.noVerdict == nil || s.connection.stuck {
		return
	}
	if !r.survives(ctx, s.connection, s) {
		s.violations, s.noVerdict = slices.DeleteFunc(s.violations, func(v *violation) bool { return v == stall }), nil
		return
	}
	if stall == nil || r.result.finding(stall.rule) != nil {
		return
	}
	const repeats = 2
	for range repeats {
		if s.connection.stuck || r.test(ctx, s.connection, &scriptDriver{steps: stall.steps}, false).broke(stall.rule) == nil {
			s.violations = s.violations[:len(s.violations)-1]
			s.noVerdict = fmt.Errorf("it did not recur that %s", stall.summary())
			return
		}
	}
}

// survives probes the system after a test, which may be nil. If the system is dead, it
// blames the tests that came last, and ends the run.
func (r *run) survives(ctx context.Context, conn *connection, s *session) bool {
	var suspects [][]Step
	if s != nil && s.inputs > 0 {
		suspects = append(suspects, s.steps)
	}
	for _, other := range r.connections {
		if other.last != nil && other == conn {
			suspects = slices.Insert(suspects, min(len(suspects), 1), other.last)
		} else if other.last != nil {
			suspects = append(suspects, other.last)
		}
	}
	var err error
	if !r.dead {
		err = r.probe(ctx, conn)
	}
	if err != nil && r.recovers(ctx, conn) {
		suspects, err = r.killsAgain(ctx, conn, suspects)
	}
	switch f := r.result.finding(ruleSurvives); {
	case ctx.Err() != nil:
		return false
	case r.dead && f != nil && s != nil && s.inputs > 0:
		f.Suspects = append(f.Suspects, s.steps)
	case r.dead:
	case err == nil:
		return true
	case len(suspects) == 0:
		r.inconclusive(err)
	default:
		f = r.report(&violation{rule: ruleSurvives, steps: suspects[0], message: "afterwards, the test that should pass does not: " + err.Error()})
		f.Suspects = suspects[1:]
	}
	r.dead, r.finished = true, true
	return false
}

// recovers gives a system that has failed the probe the time to restart, or to lift a limit.
func (r *run) recovers(ctx context.Context, conn *connection) bool {
	const tries = 3
	for start := time.Now(); !conn.stuck && time.Since(start) < r.Timeout && r.pause(ctx, r.Timeout/tries); {
		if r.probe(ctx, conn) == nil {
			return true
		}
	}
	return false
}

// killsAgain repeats the suspects on a system that has come back, and returns the one after
// which the probe fails again, with the reason.
func (r *run) killsAgain(ctx context.Context, conn *connection, suspects [][]Step) ([][]Step, error) {
	for _, steps := range suspects {
		// A system that fails by itself shows nothing about the suspect.
		if !r.pause(ctx, r.Timeout/3) || conn.stuck || r.probe(ctx, conn) != nil || r.probe(ctx, conn) != nil {
			break
		}
		r.test(ctx, conn, &scriptDriver{steps: steps}, false)
		if conn.stuck {
			break
		}
		if err := r.probe(ctx, conn); err != nil {
			return [][]Step{steps}, err
		}
	}
	r.note("the system was down for a while, and no test brought it down again")
	return nil, nil
}

// pause lets go of the run's lock for a time, and reports whether ctx lasted.
func (r *run) pause(ctx context.Context, d time.Duration) bool {
	r.mutex.Unlock()
	defer r.mutex.Lock()
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
