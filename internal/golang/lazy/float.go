package lazy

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
	v, ok := Float(f, bits)
	if !ok {
		return nil
	}
	return v.constant.Rat()
}

// Float returns [FloatMeaning] as a constant, and whether f is finite.
func Float(f float64, bits int) (Value, bool) {
	key := floatKey{f, 64}
	if bits <= 32 {
		key = floatKey{float64(float32(f)), 32}
	}
	f = key.value
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return Value{}, false
	}
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return Int(int64(f)), true
	}
	floatCache.RLock()
	meaning, ok := floatCache.meanings[key]
	floatCache.RUnlock()
	if ok {
		return meaning.Value(), true
	}
	meaning = positiveMeaning(math.Abs(f), key.bits)
	if f < 0 {
		meaning = meaning.neg()
	}
	floatCache.Lock()
	defer floatCache.Unlock()
	if floatCache.meanings == nil || len(floatCache.meanings) >= maxCachedFloats {
		floatCache.meanings = map[floatKey]Number{}
	}
	floatCache.meanings[key] = meaning
	return meaning.Value(), true
}

// exactly returns the value of a finite float.
func exactly(f float64) Number {
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return Number{num: int64(f)}
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	if shift := 53 - exponent - zeros; 0 < shift && shift < 63 {
		return Number{num: mantissa >> zeros, denLessOne: 1<<shift - 1}
	}
	return adopt(new(big.Rat).SetFloat64(f))
}

// exactFloat returns x as a float64, and whether that is exact.
func (x Number) exactFloat() (float64, bool) {
	if x.large != nil {
		return x.large.Float64()
	}
	f := float64(x.num)
	return f / float64(x.den()), x.den()&x.denLessOne == 0 && math.Abs(f) < 1<<63 && int64(f) == x.num
}

// nearest returns the float of the given size that x rounds to.
func (x Number) nearest(size uint8) float64 {
	switch f, exact := x.exactFloat(); {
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
	exact := exactly(f)
	if mantissa, _ := math.Frexp(f); mantissa == 0.5 || exact.IsInt() {
		return exact
	}
	below, above := math.Nextafter(f, 0), math.Nextafter(f, math.Inf(1))
	if bits == 32 {
		below = float64(math.Nextafter32(float32(f), 0))
		above = float64(math.Nextafter32(float32(f), math.MaxFloat32))
	}
	fraction := simplestBetween(exact.add(exactly(below)).mul(half), exact.add(exactly(above)).mul(half))

	text := strconv.FormatFloat(f, 'e', -1, bits)
	significand, _, _ := strings.Cut(text, "e")
	decimalDigits := len(strings.Replace(significand, ".", "", 1))
	if fractionDigits := len(fraction.String()) - len("/"); fractionDigits < decimalDigits {
		return fraction
	}
	decimal, _ := new(big.Rat).SetString(text)
	return adopt(decimal)
}

// simplestBetween returns the fraction of least denominator in [lo,hi], for
// 0 < lo <= hi, by following the continued fraction that the two ends share.
func simplestBetween(lo, hi Number) Number {
	if whole := lo.ceil(); !hi.less(whole) {
		return whole
	}
	whole := lo.floor()
	return whole.add(simplestBetween(hi.sub(whole).inverse(), lo.sub(whole).inverse()).inverse())
}
