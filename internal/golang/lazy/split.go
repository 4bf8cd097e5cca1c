package lazy

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/odds/odds/internal/num/rational"
)

const foreignSplit = "lazy: a Split was applied to a state other than its own"

// A Split is the error of an operation that cannot answer until the caller
// chooses, by [Space.Apply], one of at least two parts of the Space.
//
// A Split is immutable. It applies to the Space that returned it, as that Space
// then stood. If no draw or Apply came between a Decoder and the Split, it also
// applies to any Space just after the same bytes have been decoded into it.
type Split struct {
	partition
	journal []rewrite
	// enumerated, unless nil, makes a part of every combination of values of these draws.
	enumerated []variableID
	// constraints, unless nil, has what each part adds, and no draw is cut.
	constraints [][]constraint
	// ties, unless nil, has those of each part but the last, which is too close to call.
	ties    []ties
	answers bool // its parts are the two answers of a guess
	choice  bool
	shares  []Number // the probabilities, unless they go by the parts' lengths; some may be zero
	blur    float64  // of the constraints

	approximate, endless bool
	refines              bool // it is one of many, for a curve of several draws
}

// A partition cuts the domain [0,extent) of one draw into intervals.
type partition struct {
	parts   uint64
	family  Family
	focused bool

	draw   variableID
	extent Number
	// Part i, for 0 < i < parts, begins at first + (i-1)*step, rounded.
	first, step Number
	rounding    rounding
	margin      int64 // of each new end
	cost        int
}

type rounding uint8

const (
	notRounded rounding = iota
	roundedUp
	roundedAbove // to the next integer that is greater
	eachValue    // the draw is enumerated
)

func (p *partition) cut(i uint64) Number {
	at := p.first
	if i > 1 {
		at = at.Add(p.step.Mul(rational.Uint(i - 1)))
	}
	switch p.rounding {
	case roundedUp:
		return at.Ceil()
	case roundedAbove:
		return at.IntAbove()
	}
	return at
}

func (sp *Split) Error() string {
	return fmt.Sprintf("the answer depends on a choice among %d parts of a draw", sp.parts)
}

// Parts returns the number of parts.
func (sp *Split) Parts() uint64 { return sp.parts }

// Family returns the family of the draws that are split, if they have one.
func (sp *Split) Family() (Family, bool) { return sp.family, sp.family != noFamily }

// Cost returns how much of [RareAllowance] the Split uses. A cut that is too rare
// for the relative tolerance could add up, in a loop, to more than the absolute one.
func (sp *Split) Cost() int { return sp.cost }

// Approximate reports whether the Split is for a curve, so that the odds of the answer are not a fraction.
func (sp *Split) Approximate() bool { return sp.approximate }

// Endless reports whether Splits like this one may go on without end, or are so slow that the likeliest had better come first.
func (sp *Split) Endless() bool { return sp.endless }

// IsGuess reports whether the parts are those of a choice, each with the probability 1; see [Space.Guesses].
func (sp *Split) IsGuess() bool { return sp.choice }

// Undecided returns why part i cannot be applied, or nil if it can.
func (sp *Split) Undecided(i uint64) error {
	if sp.ties == nil || i < uint64(len(sp.ties)) {
		return nil
	}
	return tooClose(byRounding)
}

// postponed is the Split of [Space.Postpones].
var postponed = &Split{partition: partition{parts: 2}}

// amended changes a copy of err, if that is a Split. Others may share the original.
func amended(err error, change func(*Split)) error {
	sp, ok := errors.AsType[*Split](err)
	if !ok {
		return err
	}
	changed := *sp
	change(&changed)
	return &changed
}

// Focused reports whether the draws that are split are of the family in focus.
func (sp *Split) Focused() bool { return sp.focused }

// Probability returns the probability of part i. A part whose probability is zero must not be applied.
func (sp *Split) Probability(i uint64) rational.Weight {
	if sp.choice {
		return rational.Weight{Num: 1, Den: 1}
	}
	if sp.shares != nil {
		return sp.shares[i].Weight()
	}
	if sp.enumerated != nil {
		return rational.Weight{Num: 1, Den: sp.parts}
	}
	lo, hi := sp.part(i)
	return hi.Sub(lo).Quo(sp.extent).Weight()
}

func (sp *Split) part(i uint64) (lo, hi Number) {
	lo, hi = zero, sp.extent
	if i > 0 {
		lo = sp.cut(i)
	}
	if i+1 < sp.parts {
		hi = sp.cut(i + 1)
	}
	return lo, hi
}

// Linear reports whether v is constant + slope*i in each part i of a Split, modulo 2^64, and Apply would do no more
// than make it so. The Space must be as it was decoded.
func (s *Space) Linear(v Value, sp *Split) (constant, slope uint64, ok bool) {
	if len(sp.enumerated) != 1 || len(v.terms) != 1 || v.terms[0].id != sp.enumerated[0] {
		return 0, 0, false
	}
	x, coefficient := s.variables[sp.enumerated[0]], v.terms[0].coefficient
	even := sp.shares == nil && !sp.choice && sp.cost == 0 && !sp.approximate
	if !even || sp.journal != nil || x.replaced || x.seeded || x.coupled || !v.constant.IsInt() || !coefficient.IsInt() {
		return 0, 0, false
	}
	return v.constant.Uint64(), coefficient.Uint64(), true
}

// Apply refines the Space to part i of a Split.
func (s *Space) Apply(sp *Split, i uint64) {
	if i >= sp.parts {
		panic(fmt.Sprintf("lazy: part %d of a Split in %d", i, sp.parts))
	}
	s.catchUp(sp.journal)
	s.enter(sp, i)
	if len(s.joint.constraints) > 0 {
		s.loosen()
	}
	if sp.refines && sp.constraints == nil {
		s.tighten()
	}
}

func (s *Space) enter(sp *Split, i uint64) {
	if sp.ties != nil {
		s.tie(sp.ties[i])
		return
	}
	if sp.answers {
		s.answer = new(i == 0)
		return
	}
	if sp.constraints != nil {
		for _, c := range sp.constraints[i] {
			s.constrain(c)
			for _, t := range c.form.terms {
				s.variables[t.id].refined = s.variables[t.id].refined || sp.refines
			}
		}
		s.joint.blur = max(s.joint.blur, sp.blur)
		s.version++
		return
	}
	if sp.enumerated == nil {
		lo, hi := sp.part(i)
		x := s.unrefined(sp.draw)
		x.refined = x.refined || sp.refines && x.kind == realDraw
		s.restrict(x, lo, hi, sp.margin)
		return
	}
	for _, id := range sp.enumerated {
		x := s.unrefined(id)
		size := x.size.Uint64()
		s.replace(x, Uint(i%size))
		i /= size
	}
}

func (s *Space) unrefined(id variableID) *variable {
	if int(id) >= len(s.variables) || s.variables[id].replaced || s.variables[id].kind > realDraw {
		panic(foreignSplit)
	}
	return s.variables[id]
}

func (s *Space) inFocus(family Family) bool { return family != noFamily && family == s.focus }

func (s *Space) split(id variableID, p partition) error {
	if s.Guesses && s.isTied(id) { // any part may be the one that goes with the guess
		return amended(s.weighedSplit(id, p), func(sp *Split) { sp.choice = true })
	}
	s.untie(id)
	return s.weighedSplit(id, p)
}

// weighedSplit returns a recent Split again if it can, since most programs make the
// same few in every state.
func (s *Space) weighedSplit(id variableID, p partition) error {
	x := s.variables[id]
	if x.kind == realDraw && !one.Less(x.size) && !s.question.exact {
		return tooFine()
	}
	p.draw, p.extent, p.family, p.focused = id, x.extent(), x.family, s.inFocus(x.family)
	s.setMargin(&p)
	for _, known := range s.recentSplits {
		if known != nil && known.first == p.first && known.partition == p && len(s.journal) == 0 && !x.coupled {
			return known
		}
	}
	sp := &Split{partition: p, journal: s.sharedJournal()}
	if p.rounding == eachValue {
		sp.enumerated = []variableID{id}
	}
	if x.coupled {
		return cmp.Or(s.weigh(sp), error(sp))
	}
	if sp.journal == nil {
		s.recentSplits[s.splits%len(s.recentSplits)] = sp
		s.splits++
	}
	return sp
}

// splitEach splits an integer draw into its values.
func (s *Space) splitEach(id variableID) error {
	x := s.variables[id]
	if s.widthLimit.Less(x.size) {
		return s.tooWide(x.size)
	}
	return s.split(id, partition{parts: x.size.Uint64(), rounding: eachValue})
}

// splitAt splits a draw at one or two ascending points, of which at least one lies inside its domain.
func (s *Space) splitAt(id variableID, points ...Number) error {
	p := partition{parts: 1}
	for _, point := range points {
		if !p.first.Less(point) || !point.Less(s.variables[id].extent()) {
			continue
		}
		p.parts++
		if p.parts == 2 {
			p.first = point
		} else {
			p.step = point.Sub(p.first)
		}
	}
	return s.split(id, p)
}

// splitByFloor splits the only draw of f wherever floor(f) changes.
func (s *Space) splitByFloor(f Value) error {
	t := f.terms[0]
	isReal, slope := s.isReal(t), t.coefficient.Abs()
	if !isReal && !slope.Less(one) {
		return s.splitEach(t.id)
	}
	if isReal && s.variables[t.id].size.Less(slope) {
		return tooFine()
	}
	first, last := s.bounds(f).floors()
	parts := last.Sub(first).Add(one)
	if s.widthLimit.Less(parts) {
		return s.tooWide(parts)
	}
	// Part i begins where f rises to first+i, or falls below last+1-i.
	level, round := first, roundedUp
	if t.coefficient.Sign() < 0 {
		level, round = last.Add(one), roundedAbove
	}
	if isReal {
		round = notRounded
	}
	origin, step := level.Sub(f.constant).Quo(t.coefficient), slope.Inv()
	return s.split(t.id, partition{parts: parts.Uint64(), first: origin.Add(step), step: step, rounding: round})
}
