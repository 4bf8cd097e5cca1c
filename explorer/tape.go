package explorer

import (
	"bytes"
	"math/big"
	"math/bits"
	"slices"
	"unsafe"
)

// A tape holds the calls that a fork made of its Successors, for the explorer to
// make again when the state's turn comes. Only the hashing is not left till then.
type tape struct {
	steps  []step
	keys   []byte
	others []func(*Successors)
	extra  int // about what others hold, in bytes
}

// A step is a call of Add or, if den is 0, the one in others[num].
type step struct {
	hash     uint32 // of the target, or else what kind of call it is
	keyEnd   uint32
	num, den uint64
}

// The kinds of call in others.
const (
	edgeCall = iota
	payCall
	actionCall
)

// longestTape, in bytes, bounds what an expansion may use ahead of its turn.
// Only the explorer knows whether the budgets allow more.
const longestTape = 16 << 20

func (t *tape) bytes() int { return len(t.steps)*int(unsafe.Sizeof(step{})) + len(t.keys) + t.extra }

func (t *tape) reset() {
	clear(t.others)
	*t = tape{steps: t.steps[:0], keys: t.keys[:0], others: t.others[:0]}
}

// A recorder is what a fork's Successors writes to.
type recorder struct {
	tape
	seed     seed
	payments map[string]func(*Successors)
	actions  map[string]func(*Successors)
	seen     []uint32  // a table of hashes, for isPlain
	_        [128]byte // keeps the next recorder out of these cache lines
}

// A recordedRow is the steps of one row.
type recordedRow struct {
	start, end int32
	kind       rowKind
}

type rowKind uint8

const (
	missing rowKind = iota // the system must expand the state itself
	general
	plain // each step adds an edge of its own, starts an action or sets a payment
	loop  // the state absorbs; there is no step, and so nothing to look up
)

// endRow classifies the steps from first on, which state gave.
func (r *recorder) endRow(state []byte, first int) recordedRow {
	row, steps := recordedRow{int32(first), int32(len(r.steps)), general}, r.steps[first:]
	if len(steps) == 1 && steps[0].den != 0 && steps[0].num == steps[0].den {
		if start := r.keyStart(row); bytes.Equal(r.keys[start:], state) {
			r.steps, r.keys = r.steps[:first], r.keys[:start]
			return recordedRow{kind: loop}
		}
	}
	if r.isPlain(steps) {
		row.kind = plain
	}
	return row
}

// isPlain reports whether there is an edge, and those of each action come from Add and have
// distinct targets. It may miss a case.
func (r *recorder) isPlain(steps []step) (hasEdge bool) {
	const longAction = 32
	var seen uint64 // a bit for each hash of the action
	first := 0
	for i := range steps {
		switch s := &steps[i]; {
		case s.den != 0 && i-first >= longAction:
			return r.areDistinct(steps[first:])
		case s.den != 0:
			bit := uint64(1) << (s.hash & 63)
			if seen&bit != 0 && slices.ContainsFunc(steps[first:i], func(other step) bool { return other.hash == s.hash }) {
				return false
			}
			seen, hasEdge = seen|bit, true
		case s.hash == actionCall:
			seen, first = 0, i+1
		case s.hash == edgeCall:
			return false
		}
	}
	return hasEdge
}

// areDistinct reports whether many steps all add edges, to distinct targets.
func (r *recorder) areDistinct(steps []step) bool {
	size := 4 << bits.Len(uint(len(steps)))
	r.seen = append(r.seen[:0], make([]uint32, size)...)
	for i := range steps {
		hash := steps[i].hash
		at := int(hash) & (size - 1)
		for r.seen[at] != 0 && r.seen[at] != hash {
			at = (at + 1) & (size - 1)
		}
		if r.seen[at] == hash || steps[i].den == 0 {
			return false
		}
		r.seen[at] = hash
	}
	return true
}

func (s *Successors) recordAdd(target []byte, num, den uint64) {
	r := s.recorder
	if r.bytes()+len(target) > longestTape {
		s.stopped.Store(true)
		return
	}
	r.keys = appendKey(r.keys, target)
	r.steps = append(r.steps, step{r.seed.hash(target), uint32(len(r.keys)), num, den})
}

// appendKey is append, which for a short key would spend longer on the call than on the copy.
func appendKey(keys, key []byte) []byte {
	n := len(key)
	if n < 4 || n > 16 || len(keys)+n > cap(keys) {
		return append(keys, key...)
	}
	if room := keys[len(keys):][:n]; n <= 8 {
		*(*[4]byte)(room), *(*[4]byte)(room[n-4:]) = [4]byte(key), [4]byte(key[n-4:])
	} else {
		*(*[8]byte)(room), *(*[8]byte)(room[n-8:]) = [8]byte(key), [8]byte(key[n-8:])
	}
	return keys[:len(keys)+n]
}

// record notes any call but Add. It holds on to about size bytes.
func (s *Successors) record(kind uint32, size int, call func(*Successors)) {
	r := s.recorder
	r.extra += size
	if r.bytes() > longestTape {
		s.stopped.Store(true)
		return
	}
	r.steps = append(r.steps, step{hash: kind, keyEnd: uint32(len(r.keys)), num: uint64(len(r.others))})
	r.others = append(r.others, call)
}

// remembered is how many names, and how many payments, a recorder has a call ready for.
const remembered = 1 << 12

// recordAction allocates only for a name that it has not seen lately.
func (s *Successors) recordAction(name string) {
	if name == "" {
		s.record(actionCall, 0, addUnnamedAction)
		return
	}
	r := s.recorder
	call, ok := r.actions[name]
	if !ok {
		if r.actions == nil || len(r.actions) == remembered {
			r.actions = map[string]func(*Successors){}
		}
		call = namedAction(name)
		r.actions[name] = call
	}
	s.record(actionCall, len(name), call)
}

func addUnnamedAction(out *Successors) { out.addAction(0) }

func namedAction(name string) func(*Successors) {
	var index uint32
	return func(out *Successors) {
		if index == 0 {
			index = out.intern(name)
		}
		out.addAction(index)
	}
}

// recordPay allocates only for amounts that it has not seen lately.
func (s *Successors) recordPay(key []byte, amounts []*big.Rat) {
	r := s.recorder
	call, ok := r.payments[string(key)]
	if !ok {
		if r.payments == nil || len(r.payments) == remembered {
			r.payments = map[string]func(*Successors){}
		}
		owned, payment := copyAmounts(amounts), uint32(0)
		call = func(out *Successors) {
			if payment == 0 {
				out.Pay(owned)
				payment = out.payment
			}
			out.payment = payment
		}
		r.payments[string(key)] = call
	}
	s.record(payCall, len(key), call)
}

func (t *tape) keyStart(row recordedRow) uint32 {
	if row.start == 0 {
		return 0
	}
	return t.steps[row.start-1].keyEnd
}
