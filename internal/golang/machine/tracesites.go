package machine

import (
	"go/token"

	"github.com/odds/odds/internal/golang/code"
)

// TracedSites appends the position of each draw in the trace, last first. It
// reports whether the trace is sure to have lost none.
func (m *Machine) TracedSites(sites []token.Pos) (_ []token.Pos, whole bool) {
	before := len(sites)
	for node := m.trace; node != 0; node = m.loadPointer(node) {
		sites = append(sites, token.Pos(intIn(m.read(node, 2*code.Word).bytes, 1)))
	}
	return sites, len(sites)-before < maxTrace && !m.TraceFull()
}
