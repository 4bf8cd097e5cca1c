package machine

import (
	"go/token"
	"reflect"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A machine that traces keeps a list of its draws in the heap, last first, so
// that a lazy one is narrowed along with the program's own copies. A node is
// (next, position, size of float or 0, value).

// maxTrace is the most draws between two states that a trace holds.
const maxTrace = 1 << 16

// A Draw is one call that returned a random value.
type Draw struct {
	Pos   token.Pos
	Value string
}

// record adds the result of the running routine to the trace.
func (c Call) record(floatSize int) {
	if !c.m.Tracing || c.m.TraceFull() {
		return
	}
	t := c.image.types.Record(unsafePointer, intType, intType, intType)
	node, _ := c.Allocate(t, 1)
	fields := c.Writable(node, t.Size)
	c.SetWords(fields, uint64(c.trace), uint64(c.UserPos()), uint64(floatSize))
	c.Copy(fields.Part(3*code.Word, code.Word), c.result())
	c.trace = node
}

// TraceFull reports whether the trace has lost draws since the last Restore.
func (m *Machine) TraceFull() bool { return m.Draws > maxTrace }

// Trace returns the draws so far. Each lazy one gets a value of its domain.
func (m *Memory) Trace() []Draw {
	var draws []Draw
	for node := m.trace; node != 0; node = m.LoadPointer(node) {
		fields := m.Read(node, 4*code.Word)
		value, floatSize := fields.Part(3*code.Word, code.Word), intIn(fields.Bytes, 2)
		word := le.Uint64(value.Bytes)
		if drawn, ok := m.whole(value); ok {
			word = drawn.Bits(m.space.Member(m.space.OnGrid(drawn.Value, drawn.Grid)))
		}
		text := strconv.FormatUint(word, 10)
		if floatSize > 0 {
			text = strconv.FormatFloat(arith.FloatOf(word, reflect.Float64), 'g', -1, 8*floatSize)
		}
		draws = append(draws, Draw{token.Pos(intIn(fields.Bytes, 1)), text})
	}
	slices.Reverse(draws)
	return draws
}

// TracedSites appends the position of each draw in the trace, last first. It
// reports whether the trace is sure to have lost none.
func (m *Machine) TracedSites(sites []token.Pos) (_ []token.Pos, whole bool) {
	before := len(sites)
	for node := m.trace; node != 0; node = m.LoadPointer(node) {
		sites = append(sites, token.Pos(intIn(m.Read(node, 2*code.Word).Bytes, 1)))
	}
	return sites, len(sites)-before < maxTrace && !m.TraceFull()
}
