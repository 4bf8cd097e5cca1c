package mbt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// probe runs the test that is known to pass, and says why it fails twice, if it does.
func (r *run) probe(ctx context.Context, l *line) (err error) {
	for range 2 {
		d := &script{steps: r.Probe.Steps}
		switch s := r.test(ctx, l, d, false); {
		case s.trouble != nil:
			err = s.trouble
		case s.failed() || s.stall() != nil || len(s.breaches) > 0 && len(d.steps)+len(d.skipped) > 0:
			err = errors.New(s.breaches[len(s.breaches)-1].summary())
		case len(d.skipped) > 0:
			err = fmt.Errorf("%s could not be sent", d.skipped[0].Event)
		default:
			return nil
		}
		if l.stuck {
			break
		}
	}
	return err
}

func (b *breach) summary() string {
	if n := len(b.steps); n > 0 && b.steps[n-1].Allowed != nil {
		return fmt.Sprintf("the reply %s breaks %s", b.steps[n-1].Event, b.rule)
	}
	return b.message
}

func (s *session) stall() *breach {
	if n := len(s.breaches); n > 0 && s.breaches[n-1].stall {
		return s.breaches[n-1]
	}
	return nil
}

// confirm uses the probe to tell what a stall or an error was: the system's death, a
// fault that recurs, or neither.
func (r *run) confirm(ctx context.Context, s *session) {
	stall := s.stall()
	if r.Probe == nil || stall == nil && s.trouble == nil || s.line.stuck {
		return
	}
	if !r.survives(ctx, s.line, s) {
		s.breaches, s.trouble = slices.DeleteFunc(s.breaches, func(b *breach) bool { return b == stall }), nil
		return
	}
	if stall == nil || r.result.finding(stall.rule) != nil {
		return
	}
	const repeats = 2
	for range repeats {
		if s.line.stuck || r.test(ctx, s.line, &script{steps: stall.steps}, false).broke(stall.rule) == nil {
			s.breaches = s.breaches[:len(s.breaches)-1]
			s.trouble = fmt.Errorf("it did not recur that %s", stall.summary())
			return
		}
	}
}

// survives probes the system after a test, which may be nil. If the system is dead, it
// blames the tests that came last, and ends the run.
func (r *run) survives(ctx context.Context, l *line, s *session) bool {
	var suspects [][]Step
	if s != nil && s.inputs > 0 {
		suspects = append(suspects, s.steps)
	}
	for _, other := range r.lines {
		if other.last != nil && other == l {
			suspects = slices.Insert(suspects, min(len(suspects), 1), other.last)
		} else if other.last != nil {
			suspects = append(suspects, other.last)
		}
	}
	var err error
	if !r.dead {
		err = r.probe(ctx, l)
	}
	if err != nil && r.comesBack(ctx, l) {
		suspects, err = r.killsAgain(ctx, l, suspects)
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
		f = r.report(&breach{rule: ruleSurvives, steps: suspects[0], message: "afterwards, the test that should pass does not: " + err.Error()})
		f.Suspects = suspects[1:]
	}
	r.dead, r.finished = true, true
	return false
}

// comesBack gives a system that has failed the probe the time to restart, or to lift a limit.
func (r *run) comesBack(ctx context.Context, l *line) bool {
	const tries = 3
	for start := time.Now(); !l.stuck && time.Since(start) < r.Timeout && r.pause(ctx, r.Timeout/tries); {
		if r.probe(ctx, l) == nil {
			return true
		}
	}
	return false
}

// killsAgain repeats the suspects on a system that has come back, and returns the one after
// which the probe fails again, with the reason.
func (r *run) killsAgain(ctx context.Context, l *line, suspects [][]Step) ([][]Step, error) {
	for _, steps := range suspects {
		// A system that fails by itself shows nothing about the suspect.
		if !r.pause(ctx, r.Timeout/3) || l.stuck || r.probe(ctx, l) != nil || r.probe(ctx, l) != nil {
			break
		}
		if r.test(ctx, l, &script{steps: steps}, false); l.stuck {
			break
		}
		if err := r.probe(ctx, l); err != nil {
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
