// Package reservoir samples a stream of unknown length in one pass, by Algorithm
// R. Is every subset equally likely?
package reservoir

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
)

// Sample returns k items of the stream, or all if it has fewer.
func Sample[T any](stream iter.Seq[T], k int) []T {
	kept := make([]T, 0, k)
	seen := 0
	for item := range stream {
		seen++
		if len(kept) < k {
			kept = append(kept, item)
		} else if i := rand.IntN(seen); i < k {
			kept[i] = item
		}
	}
	return kept
}

// Words returns k words of a text, sorted.
func Words(text string, k int) []string {
	words := Sample(strings.FieldsSeq(text), k)
	slices.Sort(words)
	return words
}
