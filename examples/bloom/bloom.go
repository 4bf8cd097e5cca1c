// Package bloom is a Bloom filter. How often does it claim a key that it lacks?
//
// The code draws nothing: theory takes the hash to be random, and a stub for
// position says the same to odds. That is sound while no key is hashed twice.
// The answer is above the textbook's (1-(1-1/m)^kn)^k, which treats the bits as
// independent.
package bloom

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
)

// A Filter is a set that may answer yes wrongly, but never no.
type Filter struct {
	bits   []bool
	hashes int
}

// New returns an empty filter.
func New(bits, hashes int) *Filter { return &Filter{make([]bool, bits), hashes} }

func position(key string, hash, size int) int {
	sum := sha256.Sum256(append([]byte{byte(hash)}, key...))
	return int(binary.BigEndian.Uint64(sum[:]) % uint64(size))
}

// Add puts a key in the set.
func (f *Filter) Add(key string) {
	for hash := range f.hashes {
		f.bits[position(key, hash, len(f.bits))] = true
	}
}

// Has reports whether the key may be in the set.
func (f *Filter) Has(key string) bool {
	for hash := range f.hashes {
		if !f.bits[position(key, hash, len(f.bits))] {
			return false
		}
	}
	return true
}

// FalsePositive adds some keys to a filter, and looks for another.
func FalsePositive(bits, hashes, keys int) bool {
	f := New(bits, hashes)
	for i := range keys {
		f.Add(strconv.Itoa(i))
	}
	return f.Has("absent")
}
