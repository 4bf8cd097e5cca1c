package explorer

import (
	"encoding/binary"
	"math/big"

	"github.com/odds/odds/internal/sys/huge"
)

// Payments returns one kind of reward, by its place in what was given to Pay.
// Transition i of Chain pays amounts[edges[i]], where nil is 0. If no edge pays
// anything, edges may be nil. The caller must not change them.
func (g *Graph) Payments(kind int) (edges []uint32, amounts []*big.Rat) {
	amounts = make([]*big.Rat, len(g.amounts))
	for payment, paid := range g.amounts {
		if kind >= 0 && kind < len(paid) {
			amounts[payment] = paid[kind]
		}
	}
	if g.payments.size == 0 {
		return nil, amounts
	}
	if !g.permuted && g.payments.size == g.targets.size {
		return g.payments.slice(0, g.payments.size), amounts
	}
	edges = huge.Make[uint32](g.targets.size)
	next := 0
	for state := range g.Len() {
		start, end := g.edgeRange(state)
		g.payments.copyTo(edges[next:], start, min(end, g.payments.size))
		next += end - start
	}
	return edges, amounts
}

func isZero(amount *big.Rat) bool { return amount == nil || amount.Sign() == 0 }

// appendAmount appends a form of amount that begins no other's. It allocates nothing.
func appendAmount(key []byte, amount *big.Rat) []byte {
	if isZero(amount) {
		return append(key, 0)
	}
	key = appendWords(append(key, byte(2+amount.Sign())), amount.Num().Bits())
	if amount.IsInt() { // Denom may allocate
		return appendWords(key, nil)
	}
	return appendWords(key, amount.Denom().Bits())
}

func appendWords(key []byte, words []big.Word) []byte {
	key = binary.AppendUvarint(key, uint64(len(words)))
	for _, word := range words {
		key = binary.AppendUvarint(key, uint64(word))
	}
	return key
}

func copyAmounts(amounts []*big.Rat) []*big.Rat {
	owned := make([]*big.Rat, len(amounts))
	for i, amount := range amounts {
		owned[i] = new(big.Rat)
		if amount != nil {
			owned[i].Set(amount)
		}
	}
	return owned
}
