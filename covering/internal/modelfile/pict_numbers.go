package modelfile

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
)

// numberPattern is what C's strtod reads, which is PICT's test for a number.
const numberPattern = `(?i:[-+]?(?:0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)(?:p[-+]?\d+)?|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan(?:\(\w*\))?))`

var (
	wholeNumber = lazyregexp.New(`^` + numberPattern + `$`)
	zero        = lazyregexp.New(`^[-+]?(0x[0.]+(p.*)?|[0.]+(e.*)?)$`)
)

// A number is a value of a numeric parameter.
type number struct {
	rounded float64
	exact   *big.Rat // tells apart numbers that round to one float64; may be nil
}

// parseNumber reads a number as PICT does. One that is too large or too small for
// a float64 is no number there.
func parseNumber(text string) (n number, ok bool) {
	const longestExact, smallestNormal = 1000, 0x1p-1022
	if !wholeNumber().MatchString(text) {
		return n, false
	}
	text = strings.ToLower(text)
	if strings.Contains(text, "nan") {
		return number{rounded: math.NaN()}, true
	}
	if strings.Contains(text, "x") && !strings.Contains(text, "p") {
		text += "p0" // Go needs the exponent
	}
	rounded, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(rounded) < smallestNormal && !zero().MatchString(text) {
		return n, false
	}
	n.rounded = rounded
	if rounded != 0 && len(text) <= longestExact {
		n.exact, _ = new(big.Rat).SetString(text) // nil for an infinity
	}
	return n, true
}

// holds applies a comparison. NaN differs from every number, and has no order.
func (a number) holds(operator string, b number) bool {
	switch {
	case math.IsNaN(a.rounded) || math.IsNaN(b.rounded):
		return operator == "<>"
	case a.rounded == b.rounded && a.exact != nil && b.exact != nil:
		return ordered(operator, a.exact.Cmp(b.exact))
	}
	return ordered(operator, cmp.Compare(a.rounded, b.rounded))
}

// parseCount reads a weight or a strength, of which PICT keeps the whole part.
func parseCount(text string) (count int, ok bool) {
	const largest = 1 << 30
	n, ok := parseNumber(strings.TrimSpace(text))
	if ok && n.rounded >= 1 && n.rounded <= math.MaxUint32 {
		return int(min(n.rounded, largest)), true
	}
	return 0, false
}
