// Package pollardrho is Pollard's rho method of factoring. How often does an
// attempt close its cycle for all factors at once, and so find none?
package pollardrho

import "math/rand/v2"

// Attempt iterates x² + c from a random x, with a random c, and returns a divisor
// of n that is over 1. It is n itself if the attempt failed.
func Attempt(n int) int {
	c := 1 + rand.IntN(n-1)
	next := func(x int) int { return (x*x + c) % n }
	slow := rand.IntN(n)
	fast := slow
	for {
		slow, fast = next(slow), next(next(fast))
		if d := gcd(max(slow-fast, fast-slow), n); d > 1 {
			return d
		}
	}
}

// Factor returns a proper divisor of n. On a prime it never returns.
func Factor(n int) int {
	for {
		if d := Attempt(n); d < n {
			return d
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
