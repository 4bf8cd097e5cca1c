package machine

import (
	"hash/crc32"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// lookUp reads a table of bytes at a lazy index, if it can without choosing the
// index. It carries out both the address and the load after it.
func (m *Machine) lookUp(in *code.Instr) bool {
	top := m.top()
	load := &top.fn.Code[top.pc+1]
	if load.Op != code.LoadU8 || load.B != in.A || load.K != 0 || in.K != 1 || m.image.site(&frame{fn: top.fn, pc: top.pc + 1}, true).Holds(in.A) {
		return false
	}
	table := pointerIn(m.concrete(m.register(in.B, code.Word)))
	index := m.integer(m.register(in.C, code.Word), in.Op == code.ArrayAddr || code.Signed(in.Kind()))
	length := 0
	if in.Op == code.SliceAddr {
		length = intIn(m.concrete(m.register(in.B, 2*code.Word)), 1)
	}
	var entry lazy.Value
	var ok bool
	switch {
	case m.space.IsUnknown(index):
		ok = table != 0 && (in.Op == code.ArrayAddr || m.inRange(index, length))
		if ok {
			entry = m.lookUpUnknown(table, index)
		}
	case in.Op == code.SliceAddr && length <= 256 && m.inRange(index, length):
		entry, ok = m.lookUpAlphabet(m.read(table, length), index)
	}
	if ok {
		m.setLazy(m.register(load.A, code.Word), lazyValue{Value: entry})
	}
	return ok
}

// lookUpUnknown knows no more of an entry than its range. That serves code that formats a number.
func (m *Machine) lookUpUnknown(table pointer, index lazy.Value) lazy.Value {
	first, last, _ := m.space.Range(index)
	entries := m.concrete(m.read(table.add(int(first.Uint64())), int(last.Uint64()-first.Uint64())+1))
	return m.space.Derived(crc32.ChecksumIEEE(entries), index, int64(slices.Min(entries)), int64(slices.Max(entries)))
}

// maxBreaks is how often a table may skip in the order of bytes, unless it is an alphabet.
const maxBreaks = 6

// isAlphabet reports whether table is many different printable characters.
func isAlphabet(table []byte) bool {
	var seen [256]bool
	for _, letter := range table {
		if letter <= ' ' || letter > '~' || seen[letter] {
			return false
		}
		seen[letter] = true
	}
	return len(table) >= 16
}

// lookUpAlphabet reads alphabet[i] without choosing i, as a sum over its runs of
// consecutive bytes. A random token then splits only where it is read.
func (m *Machine) lookUpAlphabet(alphabet view, index lazy.Value) (letter lazy.Value, ok bool) {
	length := len(alphabet.bytes)
	var breaks []int
	for i := 1; i < length; i++ {
		if int(alphabet.bytes[i]) != int(alphabet.bytes[i-1])+1 {
			breaks = append(breaks, i)
		}
	}
	if fewRuns := len(breaks) <= maxBreaks && 4*len(breaks) < length; m.tagged(alphabet) || !fewRuns && !isAlphabet(alphabet.bytes) {
		return letter, false
	}
	s := m.space
	letter = m.must(s.Add(index, lazy.Int(int64(alphabet.bytes[0]))))
	for _, at := range breaks {
		passed := m.must(s.FloorDiv(m.must(s.Add(index, lazy.Int(int64(length-at)))), lazy.Int(int64(length))))
		jump := int64(alphabet.bytes[at]) - int64(alphabet.bytes[at-1]) - 1
		letter = m.must(s.Add(letter, m.must(s.Mul(passed, lazy.Int(jump)))))
	}
	return letter, true
}
