package golang

import (
	"hash/maphash"

	"github.com/odds/odds/internal/golang/machine"
)

// Spread returns how many values each variable takes in the given states, where
// a value includes all that it points to. It shows what makes a chain large.
func (s *System) Spread(states [][]byte) (counts map[string]int) {
	var err error // a note can do without a state that cannot be restored
	s.image.Own()
	defer s.image.Disown()
	defer s.machine.Catch(&err)
	type sighting struct {
		variable string
		value    uint64
	}
	counts = map[string]int{}
	seen, seed := map[sighting]bool{}, maphash.MakeSeed()
	for _, state := range states {
		_, final := machine.State(state).Final()
		if _, prelude := machine.State(state).PreludeOf(); final || prelude {
			continue
		}
		s.machine.Restore(state)
		for variable, value := range s.machine.Variables() {
			if key := (sighting{variable, maphash.Bytes(seed, value)}); !seen[key] {
				seen[key] = true
				counts[variable]++
			}
		}
	}
	return counts
}
