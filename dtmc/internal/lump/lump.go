// Package lump finds the states of a chain that behave alike: the coarsest
// probabilistic bisimulation inside a given partition.
//
// Classes are split by hashes, which can only fail to tell states apart. The
// result is then checked in exact fractions, so no hash is trusted.
package lump

import (
	"context"
	"errors"
	"math/big"
	"math/bits"

	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/sys/parallel"
)

// Chain is a Markov chain, with one row for each state.
type Chain struct {
	sparse.Matrix
	// Mark, if not nil, sorts the transitions into Marks kinds. Like states give
	// each kind the same probability.
	Mark  []uint32
	Marks int
}

// A Partition puts states in classes.
type Partition struct {
	Class []int32 // by state
	// Moving lists the states whose rows count. Their classes are Still and
	// above. The others are below that, and are never split.
	Moving []int32
	Still  int32
	// Leaders has the first state of each moving class, once Refine has succeeded.
	Leaders []int32
}

// ErrNoGain says that lumping would not halve the states within the given rounds.
var ErrNoGain = errors.New("too few states are alike")

// Refine splits classes until the moving states of each one give every class the
// same probability. A round costs one pass over their rows.
func Refine(ctx context.Context, c *Chain, p *Partition, rounds, workers int) error {
	type signature struct {
		class int32
		hash  uint64
	}
	h := hasher{Chain: c, Partition: p, weights: residues(c.Fractions), codes: make([]uint64, len(p.Class)), hashes: make([]uint64, len(p.Moving))}
	classes := map[signature]int32{}
	for round := range rounds {
		if err := h.hashRows(ctx, round == 0, workers); err != nil {
			return err
		}
		before := len(p.Leaders)
		clear(classes)
		p.Leaders = p.Leaders[:0]
		for i, state := range p.Moving {
			key := signature{p.Class[state], h.hashes[i]}
			class, known := classes[key]
			if !known {
				if len(p.Leaders) >= len(p.Moving)/2 {
					return ErrNoGain
				}
				class = p.Still + int32(len(p.Leaders))
				classes[key], p.Leaders = class, append(p.Leaders, state)
			}
			p.Class[state] = class
		}
		if len(p.Leaders) == before {
			return verify(ctx, c, p, workers)
		}
	}
	return ErrNoGain
}

// inChunks shares a pass over the moving states among workers.
func (p *Partition) inChunks(ctx context.Context, workers int, visit func(worker, first, end int) error) error {
	const chunk = 1 << 10
	return parallel.Do(workers, (len(p.Moving)+chunk-1)/chunk, func(worker, i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(worker, i*chunk, min((i+1)*chunk, len(p.Moving)))
	})
}

// A hasher sums, modulo a prime, each transition's probability times a code of
// its target's class. Rows that give each class the same probability have the
// same sum, however they split it.
type hasher struct {
	*Chain
	*Partition
	weights []uint64
	codes   []uint64 // by state
	hashes  []uint64 // by place in Moving
}

const prime = 1<<61 - 1

func (h *hasher) hashRows(ctx context.Context, withMarks bool, workers int) error {
	for state, class := range h.Class {
		h.codes[state] = code(uint64(class))
	}
	return h.inChunks(ctx, workers, func(_, first, end int) error {
		for i := first; i < end; i++ {
			from, to := h.RowStart[h.Moving[i]], h.RowStart[h.Moving[i]+1]
			sum := h.hashRow(h.Target[from:to], h.Prob[from:to])
			for k := from; withMarks && h.Mark != nil && k < to; k++ {
				sum = mulAdd(sum, h.weights[h.Prob[k]], code(^uint64(h.Mark[k])))
			}
			h.hashes[i] = sum % prime
		}
		return nil
	})
}

// hashRow multiplies once for each run of one probability.
func (h *hasher) hashRow(targets []int32, probs []uint32) (sum uint64) {
	codes := h.codes
	for k := 0; k < len(targets); {
		var low, high, carry uint64
		prob := probs[k]
		for ; k < len(targets) && probs[k] == prob; k++ {
			low, carry = bits.Add64(low, codes[targets[k]], 0)
			high += carry
		}
		sum = mulAdd(sum, h.weights[prob], low&prime+(high<<3|low>>61))
	}
	return sum
}

// code scatters numbers over 61 bits.
func code(x uint64) uint64 {
	x = (x + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	return (x ^ x>>29) * 0xbf58476d1ce4e5b9 >> 3
}

// mulAdd returns sum + x·y modulo prime. Like its arguments, that may be a little above prime.
func mulAdd(sum, x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	sum += low&prime + (high<<3 | low>>61)
	return sum&prime + sum>>61
}

// residues reduces fractions modulo prime. One whose denominator is a multiple
// of prime gets 0, which at worst wastes the attempt.
func residues(fractions []*big.Rat) []uint64 {
	weights, modulus := make([]uint64, len(fractions)), big.NewInt(prime)
	var x big.Int
	for i, fraction := range fractions {
		if x.ModInverse(fraction.Denom(), modulus) != nil {
			weights[i] = x.Mod(x.Mul(&x, fraction.Num()), modulus).Uint64()
		}
	}
	return weights
}
