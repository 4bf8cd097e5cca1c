package examples_test

import (
	"testing"

	"github.com/odds/odds/oddstest"
)

func TestFisherYates(t *testing.T) {
	oddstest.UniformN(t, "FisherYates(4)", 4*3*2, about(t, "shuffle"))
}

// After the first flip, each pair of flips ends the roll with probability 3/4.
func TestKnuthYao(t *testing.T) {
	oddstest.Equal(t, "Roll()", expectedCost, 1+2/(3.0/4), about(t, "knuthyao"))
}

// A pair differs with probability 2p(1-p), either way round alike.
func TestVonNeumann(t *testing.T) {
	in := about(t, "vonneumann")
	oddstest.UniformOver(t, "Flip(0.1)", []bool{false, true}, in)
	oddstest.Equal(t, "Flip(0.1)", expectedCost, 2/(2*0.1*0.9), in)
}

func TestLemire(t *testing.T) {
	oddstest.UniformOver(t, "Below(6)", []int{0, 1, 2, 3, 4, 5}, about(t, "lemire"))
}

func TestReservoir(t *testing.T) {
	oddstest.UniformN(t, `Words("a b c d e", 2)`, 5*4/2, about(t, "reservoir"))
}

func TestFloyd(t *testing.T) {
	in := about(t, "floyd")
	oddstest.UniformN(t, "Sample(6, 3)", 6*5*4/(3*2), in, oddstest.Accept("map")) // the keys are sorted
}

// The table is built in floats, so it is right only up to their rounding.
func TestAlias(t *testing.T) {
	want := map[int]string{0: "1/10", 1: "2/10", 2: "3/10", 3: "4/10"}
	oddstest.Distribution(t, "New(1, 2, 3, 4).Pick()", want, about(t, "alias"), rounding)
}

// A tree lacks two of the 7 edges. Of the 21 pairs, the 6 that lie on the outside of
// one square leave the other square whole.
func TestWilson(t *testing.T) {
	oddstest.UniformN(t, "Tree(Grid)", 21-6, about(t, "wilson"))
}

func TestCoupons(t *testing.T) {
	oddstest.Equal(t, "Collect(8)", expectedCost, 8*harmonic(8), about(t, "coupons"), rounding)
}

// A true yes is said 3 times in 4, and a false one once. Bayes's rule does the rest.
func TestRandomizedResponse(t *testing.T) {
	in := about(t, "randomizedresponse")
	oddstest.Equal(t, "Ask(0.1)", "P=? [ F result0=true || F result1=true ]", 0.1*0.75/(0.1*0.75+0.9*0.25), in)
	const yes = 0.1*0.75 + 0.9*0.25
	binomial := map[float64]float64{-0.5: (1 - yes) * (1 - yes), 0.5: 2 * yes * (1 - yes), 1.5: yes * yes}
	oddstest.Distribution(t, "Estimate(2, 0.1)", binomial, in)
}
