// Package cuckoo is cuckoo hashing: a key has one nest in each of two tables, and
// evicts whichever key it finds there. How often is there no room for all?
package cuckoo

import "math/rand/v2"

// A key is known by its two hashes, which are drawn as an ideal hash would give them.
type key struct{ nests [2]int }

type table struct {
	sides [2][]*key
	keys  int
}

// insert reports false if the evictions go round in circles, and the table must be rebuilt.
func (t *table) insert(k *key) bool {
	t.keys++
	for evictions := range 2 * t.keys {
		side := evictions % 2
		nest := &t.sides[side][k.nests[side]]
		if k, *nest = *nest, k; k == nil {
			return true
		}
	}
	return false
}

// Fits reports whether that many keys go into two tables of the given size.
func Fits(keys, size int) bool {
	t := table{sides: [2][]*key{make([]*key, size), make([]*key, size)}}
	for range keys {
		if !t.insert(&key{[2]int{rand.IntN(size), rand.IntN(size)}}) {
			return false
		}
	}
	return true
}
