package unique

import "unsafe"

var oddsCanonical map[any]unsafe.Pointer

func Make[T comparable](value T) Handle[T] {
	key := any([1]T{value}) // keeps a T that is an interface apart from what it holds
	if known, ok := oddsCanonical[key]; ok {
		return Handle[T]{(*T)(known)}
	}
	if oddsCanonical == nil {
		oddsCanonical = map[any]unsafe.Pointer{}
	}
	oddsCanonical[key] = unsafe.Pointer(&value)
	return Handle[T]{&value}
}
