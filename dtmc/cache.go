package dtmc

import (
	"encoding/binary"
	"slices"

	"github.com/odds/odds/internal/linear"
	"github.com/odds/odds/internal/linear/gth"
	"github.com/odds/odds/internal/num/wide"
)

// A Cache lets queries on a chain share their costliest work, and changes no
// answer. It may hold as much memory as the last of them took. The zero value is
// empty. Queries that share one must not run at the same time.
type Cache struct {
	weights []wide.Float // what the entries' indices stand for
	// small has components that may come many times in one chain, by their rows.
	small        map[string]*gth.Elimination
	smallEntries int
	key          []byte
	// large is the latest other component.
	large       *gth.Elimination
	largeSystem linear.System
}

const (
	smallTransitions = 1 << 12
	mostSmallEntries = 1 << 19
)

// use forgets everything unless it was found with the same weights.
func (c *Cache) use(weights []wide.Float) {
	if !slices.Equal(c.weights, weights) {
		*c = Cache{weights: weights}
	}
}

// find returns nil for a system that is new.
func (c *Cache) find(system *linear.System) *gth.Elimination {
	if len(system.Target) <= smallTransitions {
		return c.small[string(c.keyOf(system))]
	}
	if known := &c.largeSystem; !slices.Equal(known.RowStart, system.RowStart) || !slices.Equal(known.Target, system.Target) || !slices.Equal(known.Prob, system.Prob) {
		c.large, c.largeSystem = nil, linear.System{} // makes room for the next
	}
	return c.large
}

func (c *Cache) keep(system *linear.System, e *gth.Elimination) {
	if len(system.Target) > smallTransitions {
		c.large = e
		c.largeSystem = linear.System{RowStart: slices.Clone(system.RowStart), Target: slices.Clone(system.Target), Prob: slices.Clone(system.Prob)}
		return
	}
	const overhead = 64 // of a plan and a key, in entries
	if c.small == nil || c.smallEntries > mostSmallEntries {
		c.small, c.smallEntries = map[string]*gth.Elimination{}, 0
	}
	c.small[string(c.keyOf(system))] = e
	c.smallEntries += e.Entries() + overhead
}

// keyOf spells out a small system. The result is valid until the next call.
func (c *Cache) keyOf(system *linear.System) []byte {
	key := c.key[:0]
	for state := range system.States() {
		targets, probs := system.Row(state)
		key = binary.LittleEndian.AppendUint16(key, uint16(len(targets)))
		for k, target := range targets {
			key = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint16(key, uint16(target)), probs[k])
		}
	}
	c.key = key
	return key
}
