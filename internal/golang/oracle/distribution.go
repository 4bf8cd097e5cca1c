package oracle

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// A Distribution gives each outcome at least its probability in Outcomes, and
// at most that plus Unknown.
type Distribution struct {
	Outcomes map[string]*big.Rat
	Unknown  *big.Rat
}

// NewDistribution returns a distribution that has no mass yet.
func NewDistribution() Distribution {
	return Distribution{Outcomes: map[string]*big.Rat{}, Unknown: new(big.Rat)}
}

// Add gives an outcome more probability.
func (d Distribution) Add(outcome string, p *big.Rat) {
	d.Outcomes[outcome] = new(big.Rat).Add(d.least(outcome), p)
}

func (d Distribution) least(outcome string) *big.Rat {
	if p, ok := d.Outcomes[outcome]; ok {
		return p
	}
	return new(big.Rat)
}

func (d Distribution) most(outcome string) *big.Rat {
	return new(big.Rat).Add(d.least(outcome), d.Unknown)
}

func (d Distribution) show(outcome string) string {
	if d.Unknown.Sign() == 0 {
		return d.least(outcome).RatString()
	}
	return d.least(outcome).FloatString(9) + " to " + d.most(outcome).FloatString(9)
}

// Contradiction describes the outcomes on which got and want cannot both be
// right, and is empty if there is none.
func Contradiction(got, want Distribution) string {
	const mostLines = 3 // of each kind
	all := maps.Clone(got.Outcomes)
	maps.Copy(all, want.Outcomes)
	var tooLikely, tooRare []string
	for _, outcome := range slices.Sorted(maps.Keys(all)) {
		list := &tooLikely
		if got.most(outcome).Cmp(want.least(outcome)) < 0 {
			list = &tooRare
		} else if got.least(outcome).Cmp(want.most(outcome)) <= 0 {
			continue
		}
		if len(*list) < mostLines {
			*list = append(*list, fmt.Sprintf("%q: got %s, want %s", outcome, got.show(outcome), want.show(outcome)))
		}
	}
	return strings.Join(append(tooLikely, tooRare...), "\n")
}
