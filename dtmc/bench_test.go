//go:build unix

package dtmc

import (
	"fmt"
	"math/big"
	"syscall"
	"testing"
	"time"

	"github.com/odds/odds/dtmc/internal/certify"
	"github.com/odds/odds/internal/linear/gth"
	"github.com/odds/odds/internal/num/wide"
)

// processorTime varies less than the clock on a machine that has other work.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkUntil also checks each answer, and reports its relative width.
func BenchmarkUntil(b *testing.B) {
	third := big.NewRat(1, 3)
	for _, c := range []struct {
		name  string
		build func() model
		want  *big.Rat
		exact bool
	}{
		{"ruin200k", func() model { return ruin(50_000, 200_000, 1) }, big.NewRat(1, 4), false},
		{"biasedRuin200k", func() model { return ruin(199_500, 200_000, 2) }, ruinAnswer(199_500, 200_000, 2), false},
		{"trap2000", func() model { return trap(2000) }, big.NewRat(7, 10), false},
		{"grid300", func() model { return box(300, 2) }, big.NewRat(1, 4), false},
		{"grid1000", func() model { return box(1000, 2) }, big.NewRat(1, 4), false},
		{"cube60", func() model { return box(60, 3) }, big.NewRat(1, 6), false},
		{"biasedCylinder", func() model { return cylinder(10, 110, 3, 40) }, ruinAnswer(10, 110, 3), false},
		{"acyclic2M", func() model { return lattice(1999) }, big.NewRat(1, 2), false},
		{"acyclic20M", func() model { return lattice(6325) }, big.NewRat(1, 2), false},
		{"rings300k", func() model { return rings(300_000) }, third, false},
		{"hub1M", func() model { return hub(1_000_000) }, third, false},
		{"complete3000", func() model { return complete(3000) }, third, false},
		{"hypercube17", func() model { return hypercube(17, 1) }, hypercubeAnswer(17, 1), false},
		{"hypercube20", func() model { return hypercube(20, 1) }, hypercubeAnswer(20, 1), false},
		{"biasedHypercube17", func() model { return hypercube(17, 1e9) }, hypercubeAnswer(17, 1e9), false},
		{"shuffling9", func() model { return shuffling(9) }, third, false},
		{"stiffExpander200k", func() model { return expander(200_000, 1e17) }, third, false},
		{"rejection", func() model { return rejection(20, 20_000) }, third, false},
		{"exactGrid60", func() model { return box(60, 2) }, big.NewRat(1, 4), true},
		{"exactBiasedRuin5000", func() model { return ruin(4500, 5000, 2) }, ruinAnswer(4500, 5000, 2), true},
		{"exactTrap2000", func() model { return trap(2000) }, big.NewRat(7, 10), true},
		{"exactExpander2000", func() model { return expander(2000, 5) }, third, true},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := c.build()
			stay := everywhere(m.Chain)
			b.ReportAllocs()
			var got Value
			before := processorTime(b)
			for b.Loop() {
				var err error
				if got, err = m.Until(b.Context(), 0, stay, m.goal, Options{Exact: c.exact}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric((processorTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
			checkValue(b, got, c.want, defaultPrecision)
			b.ReportMetric(float64(m.States()), "states")
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*m.States()), "ns/state")
			b.ReportMetric((got.Upper-got.Lower)/got.Upper*1e9, "width-ppb")
		})
	}
}

func BenchmarkAbsorption(b *testing.B) {
	const faces = 2_000_000
	die := explore(0, func(s int, move func(int, int64)) bool {
		for face := 1; s == 0 && face <= faces; face++ {
			move(face, 1)
		}
		return false
	})
	b.ReportAllocs()
	for b.Loop() {
		values, _, err := die.Absorption(b.Context(), 0, faces, func(s int) int { return s - 1 }, Options{})
		if err != nil {
			b.Fatal(err)
		}
		checkValue(b, values[faces-1], big.NewRat(1, faces), narrow)
	}
}

// BenchmarkTotal finds the probability in every state.
func BenchmarkTotal(b *testing.B) {
	for _, c := range []struct {
		name  string
		build func() model
	}{
		{"lattice", func() model { return lattice(2000) }},
		{"grid300", func() model { return box(300, 2) }},
		{"hypercube17", func() model { return hypercube(17, 2) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := c.build()
			run := Run{Chain: m.Chain, From: everywhere(m.Chain), Moving: m.goal.Not(), Payoff: Indicator(m.goal)}
			var value Value
			for b.Loop() {
				vector, err := run.Total(b.Context(), Options{})
				if err != nil {
					b.Fatal(err)
				}
				value = vector.At(0)
			}
			b.ReportMetric(float64(m.States()), "states")
			b.ReportMetric((value.Upper-value.Lower)/value.Upper*1e9, "width/1e-9")
		})
	}
}

// BenchmarkComponent shows the sizes at which LU can compete with elimination.
func BenchmarkComponent(b *testing.B) {
	for _, states := range []int{4, 16, 17, 32, 64, 128, 256} {
		for _, degree := range []int{1, 3, states} {
			system, weights := randomComponent(states, degree)
			mass := make([]wide.Interval, states)
			run := func(name string, solve func() bool) {
				b.Run(fmt.Sprintf("states=%d/degree=%d/%s", states, degree, name), func(b *testing.B) {
					before := processorTime(b)
					for b.Loop() {
						clear(mass)
						mass[0] = wide.Around(wide.New(1))
						if !solve() {
							b.Fatal("no answer")
						}
					}
					b.ReportMetric(float64(processorTime(b)-before)/float64(b.N), "cpu-ns/op")
				})
			}
			run("LU", func() bool { return certify.Direct(system, weights, mass, 1e-9) })
			run("elimination", func() bool {
				p, err := plan(b.Context(), system, cheap(system))
				if err != nil {
					return false
				}
				e, err := gth.Eliminate(b.Context(), system, p, weights, 1)
				return err == nil && e.Visits(b.Context(), false, mass) == nil
			})
		}
	}
}
