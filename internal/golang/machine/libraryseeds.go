package machine

import "slices"

// insidePrimalityTest reports whether big.Int.ProbablyPrime is running. It seeds
// a generator with its argument, so it gives one answer, and makes no draw.
func (m *Machine) insidePrimalityTest() bool {
	return slices.ContainsFunc(m.frames[m.userDepth()+1:], func(f frame) bool { return f.fn.Name == "(*math/big.Int).ProbablyPrime" })
}
