package maphash

import "odds/machine"

func oddsRefuse() uint64 {
	machine.Refuse("hash/maphash needs a seed, and what it hashes to then has no distribution that odds can know",
		"use a hash without a seed, such as hash/fnv, or replace the function that hashes with --stub 'FUNC=EXPR'")
	return 0
}

func randUint64() uint64 { return oddsRefuse() }

// These work without a Seed, since the runtime has a seed of its own.

func comparableHash[T comparable](T, Seed) uint64 { return oddsRefuse() }
func writeComparable[T comparable](*Hash, T)      { oddsRefuse() }
