// Package huge finds room for large arrays.
package huge

import "unsafe"

// Make is make, for an array that will be written throughout. It asks for huge
// pages, which spare most page faults and most misses in the translation buffer.
func Make[T any](length int) []T {
	const page = 2 << 20
	items := make([]T, length)
	if size := Bytes[T](length); size >= page {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), size))
	}
	return items
}

// Repeat returns an array of copies of item.
func Repeat[T any](item T, length int) []T {
	items := Make[T](length)
	for i := range items {
		items[i] = item
	}
	return items
}
