package machine

import "unsafe"

// In this file a t is the descriptor of a type, and values are passed by address.

// Swap exchanges two values.
func Swap(t, a, b unsafe.Pointer)

// MapValue returns a copy of what the map m holds for key, or nil.
func MapValue(t, m, key unsafe.Pointer) unsafe.Pointer

// Pending is the entries that a loop over a map has still to visit.
type Pending []struct{}

// MapKeys starts a loop over the map m.
func MapKeys(t, m unsafe.Pointer) Pending

// MapNext returns copies of the next key and its value, or nil.
func MapNext(t, m unsafe.Pointer, pending Pending) (key, value unsafe.Pointer, rest Pending)

// Swapper is reflect.Swapper for a slice whose elements are of type t. It moves
// lazy bytes as they are, and keeps no element between calls.
func Swapper(t, start unsafe.Pointer, length int, size uintptr) func(i, j int) {
	return func(i, j int) {
		if uint(i) >= uint(length) || uint(j) >= uint(length) {
			panic("reflect: slice index out of range")
		}
		Swap(t, unsafe.Add(start, uintptr(i)*size), unsafe.Add(start, uintptr(j)*size))
	}
}
