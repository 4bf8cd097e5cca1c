package draws

import (
	"math"
	oldrand "math/rand"
	"math/rand/v2"
)

// Where a count is given, it is that of a native run over every value of the draw.

// want false=4586/65537 true=60951/65537
func Cents() bool {
	cents := rand.IntN(65537)
	return int(float64(cents)/100*100) == cents
}

// refuse rounding.go round wide
func SurvivesJSON() bool {
	id := rand.Int64()
	return int64(float64(id)) == id
}

// want true=1
func SmallOneSurvivesJSON() bool {
	id := rand.Int64N(1 << 53)
	return int64(float64(id)) == id
}

// The floats there are 1/16 apart, so the last 1/32 rounds up.
//
// want false=31/32 true=1/32
func ReachesTheUpperEnd() bool { return 1e6+rand.Float32() >= 1e6+1 }

// They are 2^-33 apart: too likely to leave out, though the ideal value never gets there.
//
// want false=17179869183/17179869184 true=1/17179869184
func SeldomReachesTheUpperEnd() bool { return 1e6+rand.Float64() >= 1e6+1 }

// want false=1
func NeverBelowTheLowerEnd() bool { return 1e6+rand.Float64() < 1e6 }

// want false=3/4 true=1/4
func RoundingIsTooSmallToMatter() bool { return 1e9+0.3*(2e9*rand.Float64()-1e9) > 1.15e9 }

// The floats there are 1/2 apart, and the one draw of 1/4 is a tie that goes to 0.
//
// want 0=2251799813685249/9007199254740992 0.5=4503599627370495/9007199254740992 1=1/4
func Absorbed() float64 { return rand.Float64() + 1<<51 - 1<<51 }

// want false=999999999999/1000000000000 true=1/1000000000000
func Rare() bool { return rand.Float64() < 1e-12 }

// want false=16777215/16777216 true=1/16777216
func Zero32() bool { return rand.Float32() == 0 }

// want false=1
func Zero64() bool { return rand.Float64() == 0 }

// want true=1
func OldFloat32IsBelowOne() bool { return oldrand.Float32() < 1 }

// want false=1/4 true=3/4
func Overflows() bool { return math.IsInf(rand.Float64()*0x1p1023*8, 1) }

// It overflows from 2^128 - 2^103.
//
// want false=33554431/134217728 true=100663297/134217728
func OverflowsAFloat32() bool { return math.IsInf(float64(float32(rand.Float64()*-0x1p130)), -1) }

// want -0=2251799813685249/9007199254740992 -5e-324=4503599627370495/9007199254740992 -1e-323=1/4
func Underflows() float64 { return rand.Float64() * -0x1p-1000 * 0x1p-73 }

// refuse rounding.go round
func DividesAndMultiplies() bool {
	u := rand.Float64()
	return u/10*10 == u
}

// want 0=1/2 1=1/2
func ParityOfAScaledFloat() int { return int(rand.Float64()*1000) % 2 }

// want false=7/10 true=3/10
// states 3
func WideIntegerAsAFloat() bool { return float64(rand.IntN(1e9))/1e9 < 0.3 }

// want false=1/10 true=9/10
func ScansManyWeights() bool {
	r := rand.Float64() * 300
	for i := range 100 {
		if r -= 3; r < 0 {
			return i < 90
		}
	}
	panic("no weight is chosen")
}
