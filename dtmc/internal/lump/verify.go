package lump

import (
	"cmp"
	"context"
	"math/big"
	"slices"
)

// verify proves that every moving state is like the leader of its class.
func verify(ctx context.Context, c *Chain, p *Partition, workers int) error {
	ledgers := make([]*ledger, max(1, workers))
	return p.inChunks(ctx, workers, func(worker, first, end int) error {
		if ledgers[worker] == nil {
			ledgers[worker] = &ledger{fractions: c.Fractions, accounts: make([]account, max(int(p.Still)+len(p.Leaders), c.Marks))}
		}
		for _, state := range p.Moving[first:end] {
			if leader := p.Leaders[p.Class[state]-p.Still]; leader != state && !ledgers[worker].alike(c, p.Class, state, leader) {
				return ErrNoGain
			}
		}
		return nil
	})
}

// A ledger adds up one row and takes away another, by class or by mark. Equal
// fractions cancel by counting, so arithmetic is left for the rare rest.
type ledger struct {
	fractions []*big.Rat
	accounts  []account
	opened    []uint32 // may repeat
	rest      []entry
}

// An account holds count times a fraction.
type account struct {
	prob  uint32
	count int
}

type entry struct {
	key uint32
	account
}

func (l *ledger) alike(c *Chain, class []int32, a, b int32) bool {
	rows := [2]struct{ from, to, sign int }{{c.RowStart[a], c.RowStart[a+1], 1}, {c.RowStart[b], c.RowStart[b+1], -1}}
	for _, row := range rows {
		for k := row.from; k < row.to; k++ {
			l.post(uint32(class[c.Target[k]]), c.Prob[k], row.sign)
		}
	}
	if balanced := l.settle(); !balanced || c.Mark == nil {
		return balanced
	}
	for _, row := range rows {
		for k := row.from; k < row.to; k++ {
			l.post(c.Mark[k], c.Prob[k], row.sign)
		}
	}
	return l.settle()
}

func (l *ledger) post(key, prob uint32, sign int) {
	switch a := &l.accounts[key]; {
	case a.count == 0:
		*a, l.opened = account{prob, sign}, append(l.opened, key)
	case a.prob == prob:
		a.count += sign
	default:
		l.rest = append(l.rest, entry{key, account{prob, sign}})
	}
}

// settle reports whether every account sums to exactly 0, and empties them all.
func (l *ledger) settle() bool {
	for _, key := range l.opened {
		if a := &l.accounts[key]; a.count != 0 {
			l.rest, a.count = append(l.rest, entry{key, *a}), 0
		}
	}
	rest := l.rest
	l.opened, l.rest = l.opened[:0], l.rest[:0]
	slices.SortFunc(rest, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.prob, b.prob)) })
	var sum, term big.Rat
	count := 0
	for i, e := range rest {
		lastOfKey := i+1 == len(rest) || rest[i+1].key != e.key
		count += e.count
		if count != 0 && (lastOfKey || rest[i+1].prob != e.prob) {
			sum.Add(&sum, term.Mul(term.SetInt64(int64(count)), l.fractions[e.prob]))
			count = 0
		}
		if lastOfKey && sum.Sign() != 0 {
			return false
		}
	}
	return true
}
