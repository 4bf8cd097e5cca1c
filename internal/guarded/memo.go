package guarded

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/logic/eval"
	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/internal/num/rational"
)

// A memo remembers which bits each group of commands flips, by the bits that the group reads. In a
// model of loosely coupled modules, a few thousand entries serve for millions of states (Blom, van de Pol
// and Weber, "LTSmin", 2010). It is for states of one word, and changes no successor nor their order.
type memo struct {
	groups  []group  // nil unless it is in use
	effects []effect // of all the entries, side by side so that they stay in the cache
	unpaid  map[string]*head
	found   []entry
	entries int

	states, enabled int // how many were expanded, and the commands that the first of them enabled
	learning        *draft
}

const (
	// memoTrial is how many states show whether enough commands are enabled for a memo to pay.
	memoTrial, leastEnabled                = 4096, 3
	mostGroups, mostEntries, mostEffects   = 128, 1 << 16, 64
	freeEntries, statesPerEntry, groupBits = 1 << 14, 16, 12
)

// A group is a range of the commands: a whole synchronisation, or a part of one that has a single party.
type group struct {
	first, end int
	reads      uint64
	slots      []slot // a hash table, at most half full
	used       int
}

type slot struct {
	key uint64
	entry
}

// An entry is what a group does in some states.
type entry struct {
	first   int32 // in memo.effects
	effects uint16
	choices uint8
	known   bool
}

type effect struct {
	flips  uint64
	weight rational.Weight
	head   *head // on the first effect of each move, or of each choice in a decision process
}

type head struct {
	name    string
	amounts []*big.Rat // nil if it pays nothing
}

// footprint returns the bits of the first word that some nodes may read. A node may be nil.
func footprint(nodes ...*eval.Node) (mask uint64) {
	for _, node := range nodes {
		if node == nil {
			continue
		}
		support, narrow := eval.Support([]*eval.Node{node})
		if !narrow {
			return ^uint64(0)
		}
		for _, v := range support {
			mask |= v.Mask << v.Shift
		}
	}
	return mask
}

// commandFootprint includes the variables that are assigned, since a flip depends on the old value.
func commandFootprint(c *Command) uint64 {
	mask := footprint(c.Guard, c.Rate)
	for _, u := range c.Updates {
		mask |= footprint(u.Weight)
		for _, a := range u.Assignments {
			if a.Variable != nil {
				mask |= footprint(a.Value) | a.Variable.Mask<<a.Variable.Shift
			}
		}
	}
	return mask
}

// groupCommands returns nil if the program does not suit a memo.
func (s *System) groupCommands() (groups []group) {
	for i, c := range s.commands {
		if c.sync.staged || s.words > 1 || len(groups) > mostGroups {
			return nil
		}
		last := len(groups) - 1
		if i > 0 && s.commands[i-1].sync == c.sync && (c.sync.parties > 1 || bits.OnesCount64(groups[last].reads|c.reads) <= groupBits) {
			groups[last].end, groups[last].reads = i+1, groups[last].reads|c.reads
			continue
		}
		g := group{first: i, end: i + 1, reads: c.reads, slots: make([]slot, 16)}
		for _, list := range c.sync.rewards {
			for _, item := range list.items {
				g.reads |= footprint(item.Guard, item.Value)
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// find returns the slot of a key, or the empty one where it belongs.
func (g *group) find(key uint64) *slot {
	for i := key * 0x9e3779b97f4a7c15 >> (bits.LeadingZeros64(uint64(len(g.slots))) + 1); ; i++ {
		if s := &g.slots[i&uint64(len(g.slots)-1)]; s.key == key || !s.known {
			return s
		}
	}
}

func (g *group) add(key uint64, e entry) {
	*g.find(key) = slot{key, e}
	g.used++
	if 2*g.used <= len(g.slots) {
		return
	}
	old := g.slots
	g.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.known {
			*g.find(s.key) = s
		}
	}
}

// expandByMemo reports false if it has left the frame's state to the usual way.
func (s *System) expandByMemo(out *explorer.Successors) bool {
	m := &s.memo
	m.states++
	if m.states <= memoTrial {
		m.enabled += len(s.enabled)
		if m.states == memoTrial && m.enabled >= leastEnabled*memoTrial {
			m.groups, m.unpaid = s.groupCommands(), map[string]*head{}
		}
		return false
	}
	word, total, found := s.frame.Words[0], uint64(0), m.found[:0]
	for i := range m.groups {
		g := &m.groups[i]
		e := g.find(word & g.reads).entry
		if !e.known {
			e = s.learn(g, out)
		}
		if !e.known {
			return false
		}
		total, found = total+uint64(e.choices), append(found, e)
	}
	m.found = found
	if total > 0 {
		s.emitFound(out, total)
	}
	return total > 0
}

func (s *System) emitFound(out *explorer.Successors, total uint64) {
	word, target, paying := s.frame.Words[0], s.buffer[:s.bytes], false
	shared := total > 1 && !s.program.Rates && !s.program.Choices
	for _, e := range s.memo.found {
		for i := range int32(e.effects) {
			effect := &s.memo.effects[e.first+i]
			if h := effect.head; h != nil {
				if s.program.Choices {
					out.Action(h.name)
					paying = false
				}
				if paying || h.amounts != nil {
					out.Pay(h.amounts)
					paying = h.amounts != nil
				}
			}
			binary.LittleEndian.PutUint64(s.buffer, word^effect.flips)
			switch weight := &effect.weight; {
			case s.program.Rates && weight.Large == nil:
				out.AddRate(target, weight.Num, weight.Den)
			case s.program.Rates:
				number.AddRate(out, target, *weight)
			case shared:
				number.AddEdge(out, target, times(rational.Weight{Num: 1, Den: total}, *weight))
			default:
				number.AddEdge(out, target, *weight)
			}
		}
	}
}

// learn works out what a group does in the frame's state. The entry is not known if that fails, or the memo is given up.
func (s *System) learn(g *group, out *explorer.Successors) entry {
	m := &s.memo
	s.findEnabled()
	s.enabled = slices.DeleteFunc(s.enabled, func(c *command) bool { return c.order < g.first || c.order >= g.end })
	choices, learnt := s.groupMoves(), new(draft)
	m.learning = learnt
	for i := 0; i < len(s.moves) && choices <= mostEffects; i++ {
		move := &s.moves[i]
		h := s.headOf(move)
		if !s.program.Choices {
			s.learnMove(out, move, h)
			continue
		}
		for choice := range move.choices {
			s.learnMove(out, s.pick(move, choice), h)
		}
	}
	m.learning = nil
	m.entries++
	if s.frame.Err != nil || out.Stopped() {
		s.frame.Err = nil // the usual way finds it again
		return entry{}
	}
	if choices > mostEffects || len(learnt.effects) > mostEffects || m.entries > min(mostEntries, freeEntries+m.states/statesPerEntry) {
		m.groups, m.effects = nil, nil
		return entry{}
	}
	e := entry{int32(len(m.effects)), uint16(len(learnt.effects)), uint8(choices), true}
	m.effects = append(m.effects, learnt.effects...)
	g.add(s.frame.Words[0]&g.reads, e)
	return e
}

// headOf gives one head to all the moves of a name that pay nothing.
func (s *System) headOf(m *move) *head {
	if s.payment(m.action) {
		return &head{m.name, slices.Clone(s.amounts)}
	}
	if s.memo.unpaid[m.name] == nil {
		s.memo.unpaid[m.name] = &head{name: m.name}
	}
	return s.memo.unpaid[m.name]
}

func (s *System) learnMove(out *explorer.Successors, m *move, h *head) {
	d := s.memo.learning
	first := len(d.effects)
	s.expandMove(out, m, certain)
	if first < len(d.effects) {
		d.effects[first].head = h
	}
}

// A draft collects the effects of a new entry.
type draft struct{ effects []effect }

// add keeps one effect too many, which shows that there were.
func (d *draft) add(flips uint64, weight rational.Weight) {
	if len(d.effects) <= mostEffects {
		d.effects = append(d.effects, effect{flips: flips, weight: weight})
	}
}
