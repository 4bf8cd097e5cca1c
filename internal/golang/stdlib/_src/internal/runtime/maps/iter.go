//odds:declarations-only

package maps

import (
	"internal/abi"
	"unsafe"

	"odds/machine"
)

// Iter is how package reflect loops over a map.
type Iter struct {
	t, m, key, value unsafe.Pointer
	pending          machine.Pending
}

func (it *Iter) Init(t *abi.MapType, m *Map) {
	it.t, it.m = unsafe.Pointer(t), unsafe.Pointer(m)
	it.pending = machine.MapKeys(it.t, it.m)
}

func (it *Iter) Initialized() bool   { return it.t != nil }
func (it *Iter) Key() unsafe.Pointer { return it.key }
func (it *Iter) Next()               { it.key, it.value, it.pending = machine.MapNext(it.t, it.m, it.pending) }

// Elem sees a value that was assigned after Next, as Go's does.
func (it *Iter) Elem() unsafe.Pointer {
	if it.key != nil {
		if current := machine.MapValue(it.t, it.m, it.key); current != nil {
			return current
		}
	}
	return it.value
}
