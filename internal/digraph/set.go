package digraph

import (
	"math/bits"
	"slices"
)

// A Set holds states, in one bit each.
type Set []uint64

func newSet(states int) Set { return make(Set, (states+63)/64) }

func (s Set) add(state int32) { s[state>>6] |= 1 << (state & 63) }

// Has reports whether a state is in the set.
func (s Set) Has(state int32) bool { return s[state>>6]&(1<<(state&63)) != 0 }

// Len returns the number of states in the set.
func (s Set) Len() (states int) {
	for _, word := range s {
		states += bits.OnesCount64(word)
	}
	return states
}

// Sort puts distinct states in ascending order, in linear time if they lie close together.
func Sort(states []int32) {
	const few = 64
	least, most := slices.Min(states), slices.Max(states)
	words := int(most-least)/64 + 1
	if len(states) <= few || words > len(states) {
		slices.Sort(states)
		return
	}
	members := make(Set, words)
	for _, state := range states {
		members.add(state - least)
	}
	states = states[:0]
	for i, word := range members {
		for ; word != 0; word &= word - 1 {
			states = append(states, least+int32(i<<6+bits.TrailingZeros64(word)))
		}
	}
}
