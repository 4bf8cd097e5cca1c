package big

import (
	"fmt"
	"math/bits"
	"slices"

	"odds/machine"
)

// Go's own smears the top word to take constant time, which a lazy word cannot follow.
func (x nat) bitLen() int {
	if len(x) == 0 {
		return 0
	}
	return (len(x)-1)*_W + bits.Len(uint(x[len(x)-1]))
}

// divWW divides outright. Multiplying by the reciprocal would split a lazy word.
func divWW(x1, x0, y, _ Word) (q, r Word) {
	quotient, remainder := bits.Div(uint(x1), uint(x0), uint(y))
	return Word(quotient), Word(remainder)
}

// divisors leaves the cache of powers of ten empty, so that no state shows it.
func divisors(stk *stack, m int, b Word, ndigits int, bb Word) []divisor {
	table := original_divisors(stk, m, b, ndigits, bb)
	if table == nil {
		return nil
	}
	table = append([]divisor(nil), table...)
	clear(cacheBase10.table[:])
	return table
}

// Format prints an outcome that is still lazy as its bounds.
func (x *Int) Format(s fmt.State, verb rune) {
	if x == nil || s != machine.Blind || !slices.ContainsFunc(x.abs, func(w Word) bool { return machine.IsMany(w) }) {
		x.original_Format(s, verb)
		return
	}
	low, high := &Int{x.neg, slices.Clone(x.abs)}, &Int{x.neg, slices.Clone(x.abs)}
	for i, w := range x.abs {
		if least, greatest := machine.Span(w); least != nil {
			low.abs[i], high.abs[i] = least.(Word), greatest.(Word)
		}
	}
	low.abs = low.abs.norm()
	if x.neg {
		low, high = high, low
	}
	s.Write([]byte(low.String() + ".." + high.String()))
}
