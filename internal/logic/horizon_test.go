package logic_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/odds/odds/dtmc"
	"github.com/odds/odds/internal/logic"
)

func TestHugeBoundsOnAChainThatSettles(t *testing.T) {
	// A run waits, and then ends in "a" with probability 1/3, or else in "b".
	chain := states{
		{edges: map[int32]string{0: "1/2", 1: "1/6", 2: "1/3"}},
		{edges: map[int32]string{1: "1"}, labels: []string{"a"}},
		{edges: map[int32]string{2: "1"}, labels: []string{"b"}},
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute) // taking every step would last for days
	defer cancel()
	answer := func(text string) logic.Answer {
		answer, err := chain.query(t, text).Answer(ctx, dtmc.Options{})
		if err != nil || !answer.Precise {
			t.Fatalf("%s: got %+v, %v", text, answer, err)
		}
		return answer
	}
	for text, want := range map[string]float64{ // each is within 2^-1000000000000 of the truth
		`P=? [ (F<=1000000000000 "a") & (G<=1000000000000 !"b") ]`: 1. / 3,
		`P=? [ X (!"a" U<=1000000000000 "b") ]`:                    2. / 3,
		`P=? [ (F<=1000000000000 "a") | (F<=2 "b") ]`:              1./3 + 1./2,
		`P=? [ (F>=1000000000000 !"a" & !"b") | (F<=1 "a") ]`:      1. / 6,
		`P=? [ G<=1000000000000 !"a" & !"b" ]`:                     0,
		`P=? [ F=1000000000000 !"a" & !"b" ]`:                      0,
		`P=? [ X (G<=1000000000000 !"a" & !"b") ]`:                 0,
	} {
		got := answer(text)
		if got.Lower > want || got.Upper < want || got.Upper == 0 || got.Upper-got.Lower > math.Max(1e-6*want, 0x1p-1022) {
			t.Errorf("%s: got [%v, %v], want %v", text, got.Lower, got.Upper, want)
		}
	}
	for text, want := range map[string]logic.Verdict{
		`P>0 [ X (F<=1000000000000 "a") ]`:                        logic.Holds,
		`P>0 [ (F<=1000000000000 "a") & (F<=1000000000000 "b") ]`: logic.Fails,
		`P>0 [ G<=1000000000000 !"a" & !"b" ]`:                    logic.Holds,
	} {
		if got := answer(text).Verdict; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestHugeBoundsOnAReward(t *testing.T) {
	// Each step pays 1, and ends the wait with probability 1e-6: in "a" one time in four.
	model := states{
		{edges: map[int32]string{0: "999999/1000000", 1: "1/4000000", 2: "3/4000000"}},
		{edges: map[int32]string{1: "1"}, labels: []string{"a"}},
		{edges: map[int32]string{2: "1"}, labels: []string{"b"}},
	}.paying(1, 1, 1)
	for text, want := range map[string]float64{
		`P=? [ F{"r"}<=1000000000000 "a" ]`:  0.25,
		`P=? [ G{"r"}<1000000000000 !"a" ]`:  0.75,
		`P=? [ !"a" U{"r"}<=100000000 "b" ]`: 0.75,
		`P=? [ !"a" W{"r"}<=100000000 "b" ]`: 0.75,
		`P=? [ G{"r"}<=1e12 !"a" & !"b" ]`:   0,
		`P=? [ F{"r"}<=20000 "a" ]`:          -0.25 * math.Expm1(20000*math.Log1p(-1e-6)), // far from settled
	} {
		got, err := ask(t.Context(), model, text, false)
		if err != nil || !got.Precise || got.Lower > want*(1+1e-14) || got.Upper < want*(1-1e-14) {
			t.Errorf("%s: got %+v, %v; want %v", text, got, err, want)
		}
	}
	twoSteps := states{
		{edges: map[int32]string{1: "1"}},
		{edges: map[int32]string{2: "1"}},
		{edges: map[int32]string{2: "1"}, labels: []string{"a"}},
	}.paying(50000, 50000, 0)
	for text, want := range map[string]string{
		`P=? [ F{"r"}<=1e12 "a" ]`: "1", `P=? [ G{"r"}<=1e12 !"a" ]`: "0", `P=? [ F{"r"}<=100000 "a" ]`: "1", `P=? [ F{"r"}<100000 "a" ]`: "0",
	} {
		if got, err := ask(t.Context(), twoSteps, text, false); err != nil || got.Exact == nil || show(got.Result) != want {
			t.Errorf("%s: got %+v, %v; want exactly %s", text, got, err, want)
		}
	}
}
