//go:build go1.27

package strconv

import "odds/machine"

// Go's own counts the bits first, which splits a lazy number at each power of two.
func numDigits(d uint64) int {
	if !machine.IsLazy(d) {
		return original_numDigits(d)
	}
	digits := 1
	for digits < len(uint64pow10) && d >= uint64pow10[digits] {
		digits++
	}
	return digits
}
