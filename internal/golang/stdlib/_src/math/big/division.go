package big

import "math/bits"

// divWW divides outright. Multiplying by the reciprocal would split a lazy word.
func divWW(x1, x0, y, _ Word) (q, r Word) {
	quotient, remainder := bits.Div(uint(x1), uint(x0), uint(y))
	return Word(quotient), Word(remainder)
}
