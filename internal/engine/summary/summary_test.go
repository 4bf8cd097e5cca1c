package summary

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/odds/odds/dtmc"
)

// die has the faces offset+1 to offset+6, each with a probability of 1/outOf.
func die(offset, outOf int64, exact bool) (outcomes []Outcome) {
	for face := int64(6); face >= 1; face-- {
		p := 1 / float64(outOf)
		probability := dtmc.Value{Interval: dtmc.Interval{Lower: p * (1 - 1e-12), Upper: p * (1 + 1e-12)}}
		if exact {
			probability.Exact = big.NewRat(1, outOf)
		}
		outcomes = append(outcomes, Outcome{Number: big.NewRat(offset+face, 1), Probability: probability})
	}
	return outcomes
}

func TestMomentsOfADie(t *testing.T) {
	for _, offset := range []int64{0, -10, 1e15} {
		for _, outOf := range []int64{6, 60} { // the other runs have no result
			mean, variance := big.NewRat(2*offset+7, 2), big.NewRat(35, 12)
			if s := Of(die(offset, outOf, true), dtmc.Value{}); s.Mean.Exact.Cmp(mean) != 0 || s.Variance.Exact.Cmp(variance) != 0 {
				t.Errorf("offset %d: mean %v and variance %v", offset, s.Mean.Exact, s.Variance.Exact)
			}
			s := Of(die(offset, outOf, false), dtmc.Value{})
			for want, got := range map[*big.Rat]dtmc.Value{mean: s.Mean, variance: s.Variance} {
				if x, _ := want.Float64(); got.Lower > x || got.Upper < x || got.Upper-got.Lower > 1e-10*math.Abs(x) {
					t.Errorf("offset %d: got %v, want %v", offset, got.Interval, want)
				}
			}
		}
	}
}

func TestQuantiles(t *testing.T) {
	quarter := dtmc.Value{Interval: dtmc.Interval{Lower: 0.25, Upper: 0.25}}
	exact, rounded, partial := Of(die(0, 6, true), dtmc.Value{}), Of(die(0, 6, false), dtmc.Value{}), Of(die(0, 8, false), quarter)
	for _, c := range []struct {
		summary *Summary
		percent int64
		want    string
	}{
		{exact, 1, "1/1 1/1"}, {exact, 50, "3/1 3/1"}, {exact, 51, "4/1 4/1"}, {exact, 100, "6/1 6/1"},
		{rounded, 50, "3/1 4/1"}, {rounded, 90, "6/1 6/1"}, {rounded, 100, "6/1 6/1"},
		{partial, 10, "<nil> 1/1"}, {partial, 55, "3/1 5/1"}, {partial, 90, "6/1 <nil>"},
	} {
		if got := fmt.Sprint(c.summary.Quantile(big.NewRat(c.percent, 100))); got != c.want {
			t.Errorf("%d%%: got %s, want %s", c.percent, got, c.want)
		}
	}
	if !math.IsInf(partial.Mean.Lower, -1) || !math.IsInf(partial.Mean.Upper, 1) || !math.IsInf(partial.Variance.Upper, 1) {
		t.Errorf("unexplored results leave mean %v and variance %v", partial.Mean, partial.Variance)
	}
	if Of(nil, quarter) != nil {
		t.Error("no outcomes have a summary")
	}
}

func TestRanges(t *testing.T) {
	outcomes := append(die(0, 6, true)[:3], Outcome{Number: big.NewRat(1, 1), Last: big.NewRat(3, 1), Probability: dtmc.Value{Exact: big.NewRat(1, 2)}})
	s := Of(outcomes, dtmc.Value{})
	if got := fmt.Sprint(s.Quantile(big.NewRat(1, 4))); got != "1/1 3/1" || s.Mean.Interval != (dtmc.Interval{Lower: 3, Upper: 4}) || s.Variance.Lower > 35.0/12 || s.Variance.Upper < 35.0/12 {
		t.Errorf("quartile %s, mean %v, variance %v", got, s.Mean, s.Variance)
	}
	outcomes[3].Mean, outcomes[3].Variance = big.NewRat(2, 1), big.NewRat(2, 3)
	s = Of(outcomes, dtmc.Value{})
	if fmt.Sprint(s.Mean.Exact, s.Variance.Exact) != "7/2 35/12" {
		t.Errorf("mean %v, variance %v", s.Mean.Exact, s.Variance.Exact)
	}
}
