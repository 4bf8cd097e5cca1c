// Package fermat is Fermat's primality test, which a Carmichael number such as
// 561 passes for every base that shares no factor with it.
package fermat

import (
	"crypto/rand"
	"math/big"
)

// IsPrime reports whether n, which is over 3, passes the given number of rounds,
// each with a base drawn uniformly from 2..n-2.
func IsPrime(n *big.Int, rounds int) bool {
	one := big.NewInt(1)
	exponent := new(big.Int).Sub(n, one)
	bases := new(big.Int).Sub(n, big.NewInt(3))
	for range rounds {
		a, err := rand.Int(rand.Reader, bases)
		if err != nil {
			panic(err)
		}
		a.Add(a, big.NewInt(2))
		if a.Exp(a, exponent, n).Cmp(one) != 0 {
			return false
		}
	}
	return true
}
