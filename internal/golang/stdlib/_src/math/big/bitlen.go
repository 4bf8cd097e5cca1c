package big

import "math/bits"

// Go's own smears the top word to take constant time, which a lazy word cannot follow.
func (x nat) bitLen() int {
	if len(x) == 0 {
		return 0
	}
	return (len(x)-1)*_W + bits.Len(uint(x[len(x)-1]))
}
