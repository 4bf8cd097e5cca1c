// Package tolerance compares texts whose numbers may differ a little.
package tolerance

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/odds/odds/internal/lazyregexp"
)

// Longer numbers, and longer exponents, are compared as text.
const maxDigits, maxExponent = 1000, 4

var numeral = lazyregexp.New(`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?(\d+))?`)

// A Tolerance accepts two numbers that are within either of its limits. Its
// arithmetic is exact, so 1.0 and 1.1 are within 0.1.
type Tolerance struct{ absolute, relative *big.Rat }

// New takes finite limits, each of which stands for its shortest decimal.
// The relative one must be below 1.
func New(absolute, relative float64) Tolerance {
	exactly := func(x float64) *big.Rat {
		r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
		return r
	}
	return Tolerance{exactly(absolute), exactly(relative)}
}

// split returns the numbers of a text, and the words around them.
func split(text string) (words []string, numbers []*big.Rat) {
	from := 0
	for _, at := range numeral().FindAllStringSubmatchIndex(text, -1) {
		if at[1]-at[0] <= maxDigits && at[3]-at[2] <= maxExponent {
			n, _ := new(big.Rat).SetString(text[at[0]:at[1]])
			words, numbers, from = append(words, text[from:at[0]]), append(numbers, n), at[1]
		}
	}
	return append(words, text[from:]), numbers
}

// Accepts reports whether two texts are the same but for numbers that are close.
func (t Tolerance) Accepts(a, b string) bool {
	wordsA, numbersA := split(a)
	wordsB, numbersB := split(b)
	return slices.Equal(wordsA, wordsB) && slices.EqualFunc(numbersA, numbersB, t.close)
}

func (t Tolerance) close(x, y *big.Rat) bool {
	gap := new(big.Rat).Sub(x, y)
	gap.Abs(gap)
	within := func(n *big.Rat) bool {
		limit := new(big.Rat).Mul(n, t.relative)
		return gap.Cmp(limit.Abs(limit)) <= 0
	}
	return gap.Cmp(t.absolute) <= 0 || within(x) || within(y)
}

// Outliers finds two texts that t does not accept, if there are any. Closeness
// is not transitive, but all numbers are close if the least and the greatest are.
func (t Tolerance) Outliers(texts []string) (a, b int, found bool) {
	type extreme struct {
		number *big.Rat
		text   int
	}
	firstWords, first := split(texts[0])
	least := make([]extreme, len(first))
	for place, n := range first {
		least[place].number = n
	}
	greatest := slices.Clone(least)
	for i, text := range texts {
		words, numbers := split(text)
		if !slices.Equal(words, firstWords) {
			return 0, i, true
		}
		for place, n := range numbers {
			low, high := &least[place], &greatest[place]
			if n.Cmp(low.number) < 0 {
				*low = extreme{n, i}
			} else if n.Cmp(high.number) > 0 {
				*high = extreme{n, i}
			}
			if !t.close(low.number, high.number) {
				return low.text, high.text, true
			}
		}
	}
	return 0, 0, false
}
