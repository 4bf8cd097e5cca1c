package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/odds/odds/examples/testing/cache"
	"github.com/odds/odds/examples/testing/jobs"
	"github.com/odds/odds/examples/testing/lossy"
	"github.com/odds/odds/mbt"
)

// A fault is an example with one fault planted.
type fault struct {
	name    string
	run     func(context.Context, mbt.Options, ...mbt.Adapter) (*mbt.Result, error)
	adapter func(seed uint64) mbt.Adapter
}

func faultsOf[S any](model *mbt.Model[S], adapter func(uint64, string) mbt.Adapter, names []string) (list []fault) {
	for _, name := range names {
		list = append(list, fault{model.Name() + ": " + name, model.Run, func(seed uint64) mbt.Adapter { return adapter(seed, name) }})
	}
	return list
}

func faults() []fault {
	list := faultsOf(lossy.Model(), lossy.Adapter, lossy.Faults)
	list = append(list, faultsOf(cache.Model(), cache.Adapter, cache.Faults)...)
	return append(list, faultsOf(jobs.Model(), jobs.PacedAdapter, jobs.Faults)...)
}

// A sample is the steps of several runs. A run that misses the fault counts in full.
type sample struct {
	steps  []float64
	missed int
}

func (s sample) mean() float64 { return stat.Mean(s.steps, nil) }

// variance is that of the mean.
func (s sample) variance() float64 { return stat.Variance(s.steps, nil) / float64(len(s.steps)) }

func (s sample) String() string {
	text := fmt.Sprintf("%.0f ± %.0f", s.mean(), math.Sqrt(s.variance()))
	if s.missed > 0 {
		text += fmt.Sprintf(" (%d missed)", s.missed)
	}
	return text
}

type row struct{ steered, random sample }

func (f fault) compare(first, seeds uint64, limit int) (r row, err error) {
	for seed := first; seed < first+seeds && err == nil; seed++ {
		options := mbt.Options{Seed: seed, Steps: limit, ShrinkTime: -1}
		err = f.hunt(options, &r.steered)
		options.Random = true
		err = errors.Join(err, f.hunt(options, &r.random))
	}
	return r, err
}

// hunt adds one run to a sample.
func (f fault) hunt(options mbt.Options, s *sample) error {
	adapter := f.adapter(options.Seed)
	if closer, ok := adapter.(io.Closer); ok {
		defer func() { _ = closer.Close() }()
	}
	result, err := f.run(context.Background(), options, adapter)
	switch {
	case err != nil:
		return err
	case result.Verdict == mbt.Inconclusive:
		return fmt.Errorf("%s: %s", f.name, result)
	case result.Verdict == mbt.Pass:
		s.missed++
	}
	s.steps = append(s.steps, float64(result.Steps))
	return nil
}

// total adds up the faults, seed by seed.
func total(rows []row) (sum row) {
	add := func(sum *sample, s sample) {
		if sum.missed += s.missed; sum.steps == nil {
			sum.steps = make([]float64, len(s.steps))
		}
		for i, steps := range s.steps {
			sum.steps[i] += steps
		}
	}
	for _, r := range rows {
		add(&sum.steered, r.steered)
		add(&sum.random, r.random)
	}
	return sum
}

func summarise(w io.Writer, rows []row) {
	var ratios []float64
	wins := 0
	for _, r := range rows {
		if ratios = append(ratios, r.random.mean()/r.steered.mean()); r.steered.mean() < r.random.mean() {
			wins++
		}
	}
	sum := total(rows)
	_, _ = fmt.Fprintf(w, "| **All %d** | %s | %s |\n\n", len(rows), sum.steered, sum.random)
	_, _ = fmt.Fprintf(w, "Steering needs fewer steps for %d faults. The geometric mean of random to steered is %.2f.\n", wins, stat.GeometricMean(ratios, nil))
}
