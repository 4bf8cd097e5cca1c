package code

import (
	"math/bits"
	"slices"
	"sort"
)

// A Site is a place where a frame can be saved.
type Site struct {
	ID       int // given by whoever first asks for it
	Function *Function
	PC       int
	Live     []Slot
	// Words lists the offsets of Live if all of it is words, and is otherwise nil.
	Words []int32

	frame *Type
}

// Site returns the site before the instruction at pc or, if calling, the one
// inside the call that it makes.
func (f *Function) Site(pc int, calling bool) *Site {
	if known := f.KnownSite(pc, calling); known != nil {
		return known
	}
	if f.sites == nil {
		f.sites, f.liveness = make([]*Site, 2*len(f.Code)), analyse(f)
	}
	site := &Site{Function: f, PC: pc, Live: f.liveness.at(pc, calling)}
	if !slices.ContainsFunc(site.Live, func(slot Slot) bool { return slot.Kind != SlotWord }) {
		site.Words = make([]int32, len(site.Live))
		for i, slot := range site.Live {
			site.Words[i] = int32(slot.Offset)
		}
	}
	f.sites[siteIndex(pc, calling)] = site
	return site
}

// KnownSite returns what Site has returned before, or else nil. It changes nothing.
func (f *Function) KnownSite(pc int, calling bool) *Site {
	if i := siteIndex(pc, calling); uint(i) < uint(len(f.sites)) {
		return f.sites[i]
	}
	return nil
}

func siteIndex(pc int, calling bool) int {
	if calling {
		return 2*pc + 1
	}
	return 2 * pc
}

// Holds reports whether a live slot starts at the register.
func (s *Site) Holds(register int32) bool {
	return slices.ContainsFunc(s.Live, func(slot Slot) bool { return slot.Offset == int(register) })
}

// A region is a range of bytes in a frame.
type region struct{ at, size int }

// effects appends what the instruction at pc reads to uses, and returns what it writes.
func (f *Function) effects(pc int, uses []region) ([]region, region) {
	in := &f.Code[pc]
	a, b, c := region{int(in.A), Word}, region{int(in.B), Word}, region{int(in.C), Word}
	switch in.Op.Shape() {
	case Define:
		return uses, a
	case Unary:
		return append(uses, b), a
	case Binary:
		return append(uses, b, c), a
	case Test, BranchOne:
		return append(uses, b), region{}
	case BranchBoth:
		return append(uses, b, c), region{}
	case Goto:
		return uses, region{}
	}
	switch in.Op {
	case Zero:
		return uses, region{a.at, int(in.K)}
	case MoveN:
		return append(uses, region{b.at, int(in.K)}), region{a.at, int(in.K)}
	case SliceAddr:
		return append(uses, region{b.at, 2 * Word}, c), a
	case LoadN:
		return append(uses, b), region{a.at, int(in.C)}
	case Store:
		return append(uses, a, b), region{}
	case StoreN:
		return append(uses, region{a.at, int(in.C)}, b), region{}
	case Call:
		return uses, region{a.at, int(in.C)}
	case CallValue, CallMethod:
		return append(uses, b), region{a.at, int(in.C)}
	case CallNative:
		native := &f.Natives[in.K]
		for _, arg := range native.Args {
			uses = append(uses, arg.region())
		}
		return uses, native.Result.region()
	case Return:
		return append(uses, region{b.at, int(in.C)}), region{}
	case Panic:
		return append(uses, region{b.at, 2 * Word}), region{}
	}
	size, _ := in.Op.Narrow()
	return append(uses, region{b.at, size}), a
}

func (o Operand) region() region {
	if o.Type == nil {
		return region{}
	}
	return region{int(o.At), o.Type.RegisterSize()}
}

func (f *Function) successors(pc int) []int {
	switch in := &f.Code[pc]; {
	case in.Op == Jump:
		return []int{int(in.A)}
	case in.Op.Jumps():
		return []int{int(in.A), pc + 1}
	case in.Op == Return || in.Op == Panic || pc+1 == len(f.Code):
		return nil
	}
	return []int{pc + 1}
}

// slotSet has a bit for each slot of a frame.
type slotSet []uint64

func (s slotSet) union(other slotSet) {
	for i, word := range other {
		s[i] |= word
	}
}

// liveness holds the slots that are live at the start of each basic block.
type liveness struct {
	*Function
	starts  []int // of the blocks, and then the end of the code
	atStart []slotSet
	// armed marks instructions from which a panic leads to Defers.Unwind.
	armed     []bool
	unwinding slotSet // what is live on that way
	uses      []region
}

func analyse(f *Function) *liveness {
	l := &liveness{Function: f, starts: []int{0, len(f.Code)}}
	for pc, in := range f.Code {
		if in.Op.Jumps() {
			l.starts = append(l.starts, int(in.A), pc+1)
		} else if in.Op == Return || in.Op == Panic {
			l.starts = append(l.starts, pc+1)
		}
	}
	slices.Sort(l.starts)
	l.starts = slices.Compact(l.starts)
	l.atStart = make([]slotSet, len(l.starts)-1)
	l.unwinding = l.emptySet()
	l.markArmed()
	for changed := true; changed; {
		changed = false
		for block := len(l.atStart) - 1; block >= 0; block-- {
			live := l.before(l.starts[block], false)
			changed = changed || !slices.Equal(live, l.atStart[block])
			l.atStart[block] = live
			if f.Defers != nil && l.starts[block] == int(f.Defers.Unwind) {
				copy(l.unwinding, live)
				l.kill(l.unwinding, region{int(f.Defers.Panic), 2 * Word})
			}
		}
	}
	return l
}

func (l *liveness) markArmed() {
	l.armed = make([]bool, len(l.Code))
	if l.Defers == nil {
		return
	}
	var work []int
	for _, pc := range l.Defers.Armed {
		work = append(work, int(pc)+1)
	}
	for len(work) > 0 {
		pc := work[len(work)-1]
		work = work[:len(work)-1]
		if !l.armed[pc] {
			l.armed[pc] = true
			work = append(work, l.successors(pc)...)
		}
	}
}

func (l *liveness) emptySet() slotSet { return make(slotSet, (len(l.Slots)+63)/64) }

func (l *liveness) blockOf(pc int) int { return sort.SearchInts(l.starts, pc+1) - 1 }

// before returns what is live before the instruction at pc or, if calling, once
// it has read its operands.
func (l *liveness) before(pc int, calling bool) slotSet {
	last := l.starts[l.blockOf(pc)+1] - 1
	live := l.emptySet()
	for _, next := range l.successors(last) {
		live.union(l.atStart[l.blockOf(next)])
	}
	for at := last; at >= pc; at-- {
		var def region
		l.uses, def = l.effects(at, l.uses[:0])
		l.kill(live, def)
		if at == pc && calling {
			l.uses = l.uses[:0]
		}
		if l.Defers != nil && at >= int(l.Defers.Ready) {
			l.uses = append(l.uses, region{int(l.Defers.List), Word})
		}
		for _, local := range l.Locals {
			if at >= l.LocalsReady {
				l.uses = append(l.uses, local.Register.region())
			}
		}
		for _, use := range l.uses {
			l.read(live, use)
		}
		if l.armed[at] {
			live.union(l.unwinding)
		}
	}
	return live
}

// overlap returns the range of slots that share a byte with s.
func (l *liveness) overlap(s region) (first, end int) {
	if s.size == 0 {
		return 0, 0
	}
	first = sort.Search(len(l.Slots), func(i int) bool { return l.Slots[i].Offset+l.Slots[i].Size > s.at })
	for end = first; end < len(l.Slots) && l.Slots[end].Offset < s.at+s.size; {
		end++
	}
	return first, end
}

func (l *liveness) read(live slotSet, s region) {
	for i, end := l.overlap(s); i < end; i++ {
		live[i/64] |= 1 << (i % 64)
	}
}

// kill removes the slots that s overwrites whole.
func (l *liveness) kill(live slotSet, s region) {
	for i, end := l.overlap(s); i < end; i++ {
		if slot := l.Slots[i]; s.at <= slot.Offset && slot.Offset+slot.Size <= s.at+s.size {
			live[i/64] &^= 1 << (i % 64)
		}
	}
}

func (l *liveness) at(pc int, calling bool) []Slot {
	var slots []Slot
	for i, word := range l.before(pc, calling) {
		for ; word != 0; word &= word - 1 {
			slots = append(slots, l.Slots[i*64+bits.TrailingZeros64(word)])
		}
	}
	return slots
}
