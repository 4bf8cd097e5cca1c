package gth

import (
	"context"
	"math/big"
)

// reconstruct guesses the positive fractions whose expansions in base prime
// begin with these digits: digits[k][i] is digit k of fraction i. It returns nil
// if there are too few digits, or if the context ends.
func reconstruct(ctx context.Context, digits [][]uint64) (numerators []big.Int, denominator *big.Int) {
	modulus := new(big.Int).Exp(bigPrime, big.NewInt(int64(len(digits))), nil)
	maxBits := modulus.BitLen()/2 - 1
	numerators = make([]big.Int, len(digits[0]))
	over := make([]*big.Int, len(numerators))
	denominator = big.NewInt(1)
	var expansion, product, word big.Int
	for i := range numerators {
		if ctx.Err() != nil {
			return nil, nil
		}
		expansion.SetUint64(0)
		for k := len(digits) - 1; k >= 0; k-- {
			expansion.Add(product.Mul(&expansion, bigPrime), word.SetUint64(digits[k][i]))
		}
		// The fractions share most of their denominators, so few need Euclid's algorithm.
		numerator := expansion.Mod(product.Mul(&expansion, denominator), modulus)
		if numerator.BitLen() > maxBits {
			var factor *big.Int
			numerator, factor = smallFraction(ctx, numerator, modulus, maxBits)
			denominator = factor.Mul(factor, denominator)
			if denominator.Sign() <= 0 || denominator.BitLen() > maxBits {
				return nil, nil
			}
		}
		numerators[i].Set(numerator)
		over[i] = denominator
	}
	for i := range numerators {
		if over[i] != denominator {
			numerators[i].Mul(&numerators[i], product.Quo(denominator, over[i]))
		}
	}
	return numerators, denominator
}

// smallFraction returns a fraction congruent to x with a numerator of at most
// maxBits bits, by stopping Euclid's algorithm half way.
func smallFraction(ctx context.Context, x, modulus *big.Int, maxBits int) (numerator, denominator *big.Int) {
	previous, numerator := new(big.Int).Set(modulus), new(big.Int).Set(x)
	previousDenominator, denominator := new(big.Int), big.NewInt(1)
	var quotient, product big.Int
	for numerator.BitLen() > maxBits && ctx.Err() == nil {
		quotient.QuoRem(previous, numerator, previous)
		previousDenominator.Sub(previousDenominator, product.Mul(&quotient, denominator))
		previous, numerator = numerator, previous
		previousDenominator, denominator = denominator, previousDenominator
	}
	return numerator, denominator
}
