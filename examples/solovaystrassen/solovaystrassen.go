// Package solovaystrassen is the primality test of Solovay and Strassen. No
// composite passes a round with probability over 1/2.
package solovaystrassen

import (
	"math/big"
	"math/rand/v2"
)

// IsPrime reports whether Euler's criterion holds of n, which is odd and over 3,
// for the given number of bases drawn uniformly from 2..n-2.
func IsPrime(n int64, rounds int) bool {
	modulus, half := big.NewInt(n), big.NewInt((n-1)/2)
	for range rounds {
		a := big.NewInt(2 + rand.Int64N(n-3))
		symbol := int64(big.Jacobi(a, modulus))
		if symbol == 0 || a.Exp(a, half, modulus).Int64() != (n+symbol)%n {
			return false
		}
	}
	return true
}
