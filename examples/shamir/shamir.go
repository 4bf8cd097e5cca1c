// Package shamir splits a secret into shares. Do too few of them tell anything
// about it?
package shamir

import "math/rand/v2"

const prime = 11

// Split returns the values at 1..n of a random polynomial whose value at 0 is the
// secret, modulo a small prime. It takes needed shares to find the polynomial.
func Split(secret, n, needed int) []int {
	coefficients := make([]int, needed-1)
	for i := range coefficients {
		coefficients[i] = rand.IntN(prime)
	}
	shares := make([]int, n)
	for i := range shares {
		sum := 0
		for _, c := range coefficients {
			sum = (sum + c) * (i + 1) % prime
		}
		shares[i] = (sum + secret) % prime
	}
	return shares
}
