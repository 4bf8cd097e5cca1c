package rational

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"sync"
)

const maxCachedFloats = 1 << 14

type floatKey struct {
	value float64
	bits  int
}

var floatCache struct {
	sync.RWMutex
	meanings map[floatKey]Number
}

// FloatMeaning returns the rational that a float of the given size (32 or 64)
// stands for: itself if it is an integer or a power of two, and otherwise its
// shortest decimal or the simplest fraction that rounds to it, whichever has
// fewer digits. So 0.1 is 1/10 and 1.0/3 is 1/3. It returns nil for NaN and the
// infinities. A precision (24 or 53) is accepted in place of the size.
func FloatMeaning(f float64, bits int) *big.Rat {
	meaning, ok := Meaning(f, bits)
	if !ok {
		return nil
	}
	return meaning.CopyRat()
}

// Meaning returns [FloatMeaning] as a Number, and whether f is finite.
func Meaning(f float64, bits int) (Number, bool) {
	key := floatKey{f, 64}
	if bits <= 32 {
		key = floatKey{float64(float32(f)), 32}
	}
	f = key.value
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return zero, false
	}
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return Int(int64(f)), true
	}
	floatCache.RLock()
	meaning, ok := floatCache.meanings[key]
	floatCache.RUnlock()
	if ok {
		return meaning, true
	}
	meaning = positiveMeaning(math.Abs(f), key.bits)
	if f < 0 {
		meaning = meaning.Neg()
	}
	floatCache.Lock()
	defer floatCache.Unlock()
	if floatCache.meanings == nil || len(floatCache.meanings) >= maxCachedFloats {
		floatCache.meanings = map[floatKey]Number{}
	}
	floatCache.meanings[key] = meaning
	return meaning, true
}

// FromFloat returns the value of a finite float.
func FromFloat(f float64) Number {
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return Number{num: int64(f)}
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	if shift := 53 - exponent - zeros; 0 < shift && shift < 63 {
		return Number{num: mantissa >> zeros, denLessOne: 1<<shift - 1}
	}
	return FromRat(new(big.Rat).SetFloat64(f))
}

// ExactFloat64 returns x as a float64, and whether that is exact.
func (x Number) ExactFloat64() (float64, bool) {
	if x.large != nil {
		return x.large.Float64()
	}
	f := float64(x.num)
	return f / float64(x.den()), x.den()&x.denLessOne == 0 && math.Abs(f) < 1<<63 && int64(f) == x.num
}

// Nearest returns the float of the given size that x rounds to.
func (x Number) Nearest(size uint8) float64 {
	switch f, exact := x.ExactFloat64(); {
	case size == 32 && exact:
		return float64(float32(f))
	case size == 32:
		return float64(x.Float32())
	case exact:
		return f
	}
	return x.Float64()
}

func positiveMeaning(f float64, bits int) Number {
	exact := FromFloat(f)
	if mantissa, _ := math.Frexp(f); mantissa == 0.5 || exact.IsInt() {
		return exact
	}
	below, above := math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1))
	if bits == 32 {
		below = float64(math.Nextafter32(float32(f), 0))
		above = float64(math.Nextafter32(float32(f), math.MaxFloat32))
	}
	fraction := SimplestBetween(exact.Add(FromFloat(below)).Mul(half), exact.Add(FromFloat(above)).Mul(half))

	text := strconv.FormatFloat(f, 'e', -1, bits)
	significand, _, _ := strings.Cut(text, "e")
	decimalDigits := len(strings.Replace(significand, ".", "", 1))
	if fractionDigits := len(fraction.String()) - len("/"); fractionDigits < decimalDigits {
		return fraction
	}
	decimal, _ := new(big.Rat).SetString(text)
	return FromRat(decimal)
}

// SimplestBetween returns the fraction of least denominator in [lo,hi], for
// 0 < lo <= hi, by following the continued fraction that the two ends share.
func SimplestBetween(lo, hi Number) Number {
	if whole := lo.Ceil(); !hi.Less(whole) {
		return whole
	}
	whole := lo.Floor()
	return whole.Add(SimplestBetween(hi.Sub(whole).Inv(), lo.Sub(whole).Inv()).Inv())
}
