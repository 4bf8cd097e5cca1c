// Package huge finds room for large arrays.
package huge

import (
	"runtime"
	"unsafe"
)

// Make is make, for an array that will be written throughout. It asks for huge
// pages, which spare most page faults and most misses in the translation buffer.
func Make[T any](length int) []T {
	const large = 1 << 20
	items := make([]T, length)
	if size := Bytes[T](length); size >= large {
		advise(unsafe.Pointer(unsafe.SliceData(items)), uintptr(size))
	}
	return items
}

// Populate has the system supply an array's memory now. It changes no byte, so
// another goroutine may be using the array.
func Populate[T any](items []T) {
	populate(unsafe.Pointer(unsafe.SliceData(items)), uintptr(Bytes[T](len(items))))
	runtime.KeepAlive(items)
}

// Repeat returns an array of copies of item.
func Repeat[T any](item T, length int) []T {
	items := Make[T](length)
	for i := range items {
		items[i] = item
	}
	return items
}

// Held returns the bytes of a slice, spare capacity included.
func Held[T any](items []T) int64 { return Bytes[T](cap(items)) }

// Grow is [slices.Grow], but at least doubles. The small steps of append copy a long
// slice five times over, and leave that much garbage.
func Grow[T any](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	return regrown(items, more)
}

// regrown is apart from Grow so that Grow can be inlined.
func regrown[T any](items []T, more int) []T {
	return append(Make[T](max(len(items)+more, 2*cap(items)))[:0], items...)
}
