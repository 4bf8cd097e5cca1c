package b

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
	"github.com/odds/odds/internal/b/syntax"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target"
)

// A slow predicate must not hold up the others. So each earns some work with each state, and is put
// off when it has spent that. Work is counted, and not timed, so that a run can be repeated.

// An account is the work that a predicate may still do, in the unit of [eval.Instance.Work].
type account int64

const (
	headStart account = 1 << 17
	// share is what a state earns.
	share account = 1 << 12
	// overtime is what the labels of properties have beyond their shares, once the time is up.
	overtime account = 1 << 23
	// growth is how much more a claim must have, to try again where it was cut short.
	growth = 8
)

var errOverdrawn = errors.New("the predicate has had its share of the work")

// A claim is a predicate that is judged in each state, in the order in which they are expanded.
type claim struct {
	*eval.Claim
	account account
	waiting [][]byte // the states that are put off
	need    account  // for the first of them
}

// evaluate is [eval.Claim.Broken] at the cost of an account.
func (s *system) evaluate(c *eval.Claim, state []byte, from *account) (*model.Expr, error) {
	s.paying = from
	part, err := c.Broken(state)
	s.paying = nil
	*from -= account(s.instance.Work())
	return part, err
}

// interrupt is the instance's Interrupt.
func (s *system) interrupt() error {
	switch {
	case s.out != nil && s.out.Stopped():
		return errStopped
	case s.paying == nil:
		return nil
	case s.paying == &s.reading: // the states that were found are read even after the time is up, unless that is slow
		if s.isOverdrawn() && budget.Spent(context.Cause(s.ctx)) {
			return context.Cause(s.ctx)
		}
	case s.ctx.Err() != nil:
		return errStopped
	case s.isOverdrawn():
		return errOverdrawn
	}
	return nil
}

func (s *system) isOverdrawn() bool { return account(s.instance.Work()) > *s.paying }

// read evaluates a label of a property.
func (s *system) read(name string, state []byte) (*model.Expr, error) {
	if s.ctx.Err() == nil {
		s.reading = overtime
	}
	s.reading += share
	return s.evaluate(s.compile(name), state, &s.reading)
}

func (s *system) isDecided(i int) bool {
	return s.found.Broken[i] != nil || s.found.Undecided[i] != nil
}

// judge takes the next state for a claim.
func (s *system) judge(i int, state []byte) {
	if s.isDecided(i) {
		return
	}
	c := s.claims[i]
	c.account += share
	if len(c.waiting) == 0 && s.try(i, state) {
		return
	}
	c.waiting = append(c.waiting, bytes.Clone(state))
	s.catchUp(i)
}

// catchUp judges the states that wait for a claim, as far as its account allows.
func (s *system) catchUp(i int) {
	c := s.claims[i]
	for len(c.waiting) > 0 && c.account >= c.need && s.try(i, c.waiting[0]) {
		c.waiting = c.waiting[1:]
		if s.isDecided(i) {
			c.waiting = nil
		}
	}
}

// try judges a claim in a state, and reports false if that was cut short.
func (s *system) try(i int, state []byte) bool {
	c := s.claims[i]
	part, err := s.evaluate(c.Claim, state, &c.account)
	if errors.Is(err, errOverdrawn) || errors.Is(err, errStopped) {
		c.account, c.need = 0, max(headStart, growth*account(s.instance.Work()))
		return false
	}
	c.need = 0
	switch {
	case part != nil:
		s.found.Broken[i] = &target.Finding{State: bytes.Clone(state), Cause: syntax.Errorf(part.Pos, "%v is false", part).Error()}
	case eval.IsUndefined(err):
		s.found.Broken[i] = &target.Finding{State: bytes.Clone(state), Cause: err.Error()}
	case err != nil:
		s.found.Undecided[i] = &target.Finding{Cause: err.Error()}
	}
	return true
}

// Finish gives the claims that were put off ever longer turns, and the last one all the time.
func (s *system) Finish() {
	isBehind := func(c *claim) bool { return len(c.waiting) > 0 }
	for s.ctx.Err() == nil && slices.ContainsFunc(s.claims, isBehind) {
		for i, c := range s.claims {
			c.account = max(c.need, headStart)
			if !slices.ContainsFunc(s.claims[:i], isBehind) && !slices.ContainsFunc(s.claims[i+1:], isBehind) {
				c.account = math.MaxInt64
			}
			s.catchUp(i)
		}
	}
	for i, c := range s.claims {
		if isBehind(c) {
			s.found.Undecided[i] = &target.Finding{Cause: fmt.Sprintf("a predicate was not judged in %s: %s", show.Count(len(c.waiting), "state"), budget.Why(s.ctx))}
		}
	}
}
