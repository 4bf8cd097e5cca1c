package golang

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/num/rational"
	"github.com/odds/odds/internal/target"
)

// successors is the part of [explorer.Successors] that an expansion writes to.
type successors interface {
	Add(target []byte, num, den uint64)
	AddRat(target []byte, p *big.Rat)
	Refuse(p *big.Rat, cause error)
	Action(name string)
	Pay(amounts []*big.Rat)
	Stopped() bool
}

// An expansion lists the successors of one state.
//
// Each part of a choice is an action. A choice always has a state of its own.
//
// Where one narrow draw splits again and again, as when a loop takes its digits,
// the splits after the first happen inside the same transition. So such a draw
// costs time and no states, just as if it had been enumerated at the call.
type expansion struct {
	*System
	out       successors
	branching // the one in hand
	nested    []nestedSplit
	actions   uint64           // how many have been started
	splitsFor uint64           // how many more nested splits are cheaper than enumerating
	costly    *machine.Refusal // a limit was reached, and the branches left are not tried
	fatal     error
}

type nestedSplit struct {
	from  []byte
	reach rational.Weight
	paid  []*big.Rat // on the way there
}

// A branching is a state or a nested split, and how far its parts have been followed.
type branching struct {
	nestedSplit
	inner  bool
	branch machine.Branch // of no parts, until it is known
	family lazy.Family
	narrow bool
	// The parts from part up to end are left.
	part, end uint64
}

func (e *expansion) run(state []byte) error {
	e.from, e.reach = state, rational.Weight{Num: 1, Den: 1}
	return e.complete()
}

// complete follows all that is left, and lets the image grow if it must.
func (e *expansion) complete() error {
	err := e.proceed()
	if err != nil && errors.Is(err, machine.ErrSealed) && !e.forked {
		e.image.Own()
		defer e.image.Disown()
		err = e.proceed()
	}
	return err
}

// proceed goes on from the part in hand, which has added nothing yet.
func (e *expansion) proceed() (err error) {
	defer e.machine.Catch(&err)
	e.follow()
	for len(e.nested) > 0 && e.fatal == nil && !e.out.Stopped() {
		last := len(e.nested) - 1
		e.branching, e.nested = branching{nestedSplit: e.nested[last], inner: true}, e.nested[:last]
		e.follow()
	}
	return e.fatal
}

// open finds the branch that the state waits for, or else runs on to the next state.
func (e *expansion) open() (branches bool) {
	m := e.machine
	if stop, moved := m.Resume(); moved {
		e.arrive(stop, e.reach)
		return false
	}
	switch split := m.Branch.Split; {
	case split == nil:
	case e.plan.exact && split.Approximate(), split.IsGuess() && m.Goroutines() > 1: // a guess is no choice of the scheduler's
		e.out.Pay(nil)
		e.out.Refuse(e.reach.Rat(), m.Inexact())
		return false
	case e.plan.announces && split.Endless():
		e.fatal = target.ErrEndless
		return false
	}
	e.branch = m.Branch
	e.family, e.narrow = e.branch.Family()
	if e.narrow {
		m.Rewind()
		if size := m.Space().FamilySize(e.family); !e.inner {
			e.splitsFor = 1<<12 + size/32
		} else if all := m.Space().Enumerate(e.family); e.splitsFor == 0 && all != nil {
			e.branch = machine.Branch{Parts: all.Parts(), Split: all}
		}
	}
	e.end = e.branch.Parts
	return true
}

// follow follows each part of the branching that is left.
func (e *expansion) follow() {
	m := e.machine
	m.Hold(e.from)
	m.Space().Postpones = false // if the last run was cut short
	if e.branch.Parts == 0 && !e.open() {
		return
	}
	isHeld := e.branch.Split == nil || e.narrow // looking for any other split has changed the state
	if isHeld && e.costly == nil && m.OpenEven(&e.branch) {
		if out, wide := e.divider(); wide {
			e.followPieces(out)
		} else {
			e.followEven()
		}
	}
	if e.part < e.end { // the branch is not even, or the rest is refused as too costly
		e.followAny()
	}
}

// followEven follows the parts that are left, until one of them is too costly.
func (e *expansion) followEven() {
	m, chance := e.machine, e.reach.Mul(rational.Weight{Num: 1, Den: e.branch.Parts})
	for fresh := true; e.part < e.end && e.costly == nil && e.fatal == nil; e.part++ {
		if e.part%1024 == 1023 && e.out.Stopped() {
			return
		}
		e.arrive(m.RunPart(e.part, fresh), chance)
		fresh = false
	}
}

// followAny follows the parts that are left of any branch.
func (e *expansion) followAny() {
	m := e.machine
	var chance rational.Weight
	even := e.branch.Split == nil && e.branch.Weights == nil
	if even {
		chance = e.reach.Mul(probability(&e.branch, 0))
	}
	for fresh := e.branch.Split == nil; e.part < e.end; e.part++ {
		if !even {
			chance = e.reach.Mul(probability(&e.branch, e.part))
		}
		// A part is followed again if the image had to grow for it.
		if e.branch.IsChoice() && e.actions == e.part {
			e.out.Action(strconv.FormatUint(e.part, 10))
			e.actions++
		}
		switch {
		case chance.IsZero():
			continue
		case e.costly != nil:
			e.out.Pay(nil)
			e.out.Refuse(chance.Rat(), e.costly)
			continue
		case e.fatal != nil || (e.part%1024 == 1023 || m.Tracing) && e.out.Stopped():
			return
		case !fresh:
			m.Yield()
			m.Rewind()
		}
		fresh = false
		if refusal := m.Undecided(&e.branch, e.part); refusal != nil {
			e.out.Pay(nil)
			e.out.Refuse(chance.Rat(), refusal)
			continue
		}
		if e.narrow {
			m.Space().Focus(e.family)
		}
		m.Choose(&e.branch, e.part)
		m.Space().Postpones = true // a split that the run comes to is found again when its state is opened
		stop := m.Run()
		m.Space().Postpones = false
		e.arrive(stop, chance)
	}
}

func probability(branch *machine.Branch, part uint64) rational.Weight {
	switch {
	case branch.Subject != machine.Chance:
		return rational.Weight{Num: 1, Den: 1}
	case branch.Split != nil:
		return branch.Split.Probability(part)
	case branch.Weights != nil:
		return rational.WeightOf(branch.Weights[part])
	}
	return rational.Weight{Num: 1, Den: branch.Parts}
}

// arrive records where the machine has stopped.
func (e *expansion) arrive(stop machine.Stop, chance rational.Weight) {
	m := e.machine
	var paid []*big.Rat
	if len(e.plan.payers) > 0 {
		paid = e.plan.addPaid(&e.amounts, m, e.paid)
		e.out.Pay(paid)
	}
	switch {
	case stop == machine.Branched && m.Branch.Split == nil && chance.Large == nil: // nearly always
		e.state = m.Save(e.state[:0])
		e.out.Add(e.state, chance.Num, chance.Den)
	case stop == machine.Interrupted:
	case stop == machine.Refused && m.Refusal.Fatal:
		e.fatal = m.Refusal
	case stop == machine.Refused:
		e.out.Refuse(chance.Rat(), m.Refusal)
		if m.Refusal.Costly {
			e.costly = m.Refusal
		}
	case stop == machine.Branched && m.Branch.Split != nil && m.Branch.Split.Focused():
		e.nested = append(e.nested, nestedSplit{m.SaveWorking(nil), chance, slices.Clone(paid)})
		e.splitsFor -= min(e.splitsFor, 1)
	case chance.Large != nil:
		e.out.AddRat(e.save(stop), chance.Rat())
	default:
		e.out.Add(e.save(stop), chance.Num, chance.Den)
	}
}
