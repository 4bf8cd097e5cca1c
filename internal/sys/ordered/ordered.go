// Package ordered keeps items in order: small sets in slices, and a priority queue.
package ordered

import (
	"cmp"
	"slices"
)

// Append adds each of more that the list lacks, at its end.
func Append[T comparable](list []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// Insert adds an item to a sorted list, unless it is there.
func Insert[T cmp.Ordered](list []T, item T) []T {
	i, found := slices.BinarySearch(list, item)
	if found {
		return list
	}
	return slices.Insert(list, i, item)
}
