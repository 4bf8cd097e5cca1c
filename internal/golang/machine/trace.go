package machine

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/golang/code"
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
func (c call) record(floatSize int) {
	if !c.Tracing || c.TraceFull() {
		return
	}
	t := c.image.types.Record(unsafePointer, intType, intType, intType)
	node, _ := c.allocate(t, 1)
	fields := c.writable(node, t.Size)
	c.setWords(fields, uint64(c.trace), uint64(c.userPos()), uint64(floatSize))
	c.copy(fields.part(3*code.Word, code.Word), c.result())
	c.trace = node
}

// TraceFull reports whether the trace has lost draws since the last Restore.
func (m *Machine) TraceFull() bool { return m.Draws > maxTrace }

// Trace returns the draws so far. Each lazy one gets a value of its domain.
func (m *Machine) Trace() []Draw {
	var draws []Draw
	for node := m.trace; node != 0; node = m.loadPointer(node) {
		fields := m.read(node, 4*code.Word)
		value, floatSize := fields.part(3*code.Word, code.Word), intIn(fields.bytes, 2)
		word := le.Uint64(value.bytes)
		if drawn, ok := m.whole(value); ok {
			word = drawn.bits(m.space.Member(m.space.OnGrid(drawn.Value, drawn.grid)))
		}
		text := strconv.FormatUint(word, 10)
		if floatSize > 0 {
			text = strconv.FormatFloat(floatOf(word, float64Kind), 'g', -1, 8*floatSize)
		}
		draws = append(draws, Draw{token.Pos(intIn(fields.bytes, 1)), text})
	}
	slices.Reverse(draws)
	return draws
}

// Where returns the file and line of the user's code that is running.
func (m *Machine) Where() string { return m.image.source.Where(m.userPos()) }
