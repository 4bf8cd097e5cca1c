package examples_test

import (
	"math/big"
	"testing"

	"github.com/odds/odds/oddstest"
)

// fooledTwice takes a count of the liars below n, of which 1 and n-1 are never drawn.
func fooledTwice(liars, n int64) *big.Rat { return big.NewRat((liars-2)*(liars-2), (n-3)*(n-3)) }

// Modulo a prime p, x^e = 1 has gcd(e, p-1) roots. With 2047 = 23·89 and e = 1023
// that makes 11·11, and x^e = -1 has their negatives.
func TestMillerRabin(t *testing.T) {
	oddstest.Equal(t, "IsPrime(2047, 2)", returnsTrue, fooledTwice(2*11*11, 2047), about(t, "millerrabin"))
}

// Every unit modulo 561 = 3·11·17 is a liar.
func TestFermat(t *testing.T) {
	oddstest.Equal(t, "IsPrime(big.NewInt(561), 2)", returnsTrue, fooledTwice(2*10*16, 561), about(t, "fermat"))
}

// Modulo 3, 11 and 17, x^280 = 1 has 2, 10 and 8 roots, and half of all these have
// the Jacobi symbol 1. No power is -1, since 2 divides 280.
func TestSolovayStrassen(t *testing.T) {
	oddstest.Equal(t, "IsPrime(561, 2)", returnsTrue, fooledTwice(2*10*8/2, 561), about(t, "solovaystrassen"))
}

// A round misses the error just when the bit of its column is 0.
func TestFreivalds(t *testing.T) {
	in := about(t, "freivalds")
	oddstest.Equal(t, "Accepts(1, 5)", returnsTrue, "1/32", in)
	oddstest.Equal(t, "Accepts(0, 5)", returnsTrue, 1, in)
}

// By the Chinese remainder theorem the sequence runs apart modulo 7 and 13, and
// the prime where it first has x(i) = x(2i) is found.
func TestPollardRho(t *testing.T) {
	meeting := func(x, c, p int) int {
		orbit := []int{x % p}
		for i := 1; ; i++ {
			for len(orbit) <= 2*i {
				last := orbit[len(orbit)-1]
				orbit = append(orbit, (last*last+c)%p)
			}
			if orbit[i] == orbit[2*i] {
				return i
			}
		}
	}
	want := map[int]float64{}
	for c := 1; c < 91; c++ {
		for x := range 91 {
			divisor := 91
			if a, b := meeting(x, c, 7), meeting(x, c, 13); a < b {
				divisor = 7
			} else if b < a {
				divisor = 13
			}
			want[divisor] += 1.0 / (90 * 91)
		}
	}
	in := about(t, "pollardrho")
	oddstest.Distribution(t, "Attempt(91)", want, in, rounding)
	oddstest.Distribution(t, "Factor(7)", map[string]int{"never returns": 1}, in)
}

// Whatever the secret, one polynomial of degree up to 2 passes through it and any two shares.
func TestShamir(t *testing.T) {
	in := about(t, "shamir")
	oddstest.UniformN(t, "Split(7, 5, 3)[:2]", 11*11, in)
	oddstest.Same(t, "Split(7, 5, 3)[3:]", "Split(0, 5, 3)[3:]", in)
}
