package classes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/odds/odds/internal/sys/budget"
)

// repeats is how often each input of a finding runs again. A program that
// tosses a coin passes for a steady one in 1 finding of 1,024.
const repeats = 5

// A tester runs the rows of a model.
type tester struct {
	model   *Model
	options Options
	*runner
	comparer
	slots       chan struct{} // one is taken for each run in progress
	tests, runs atomic.Int64
}

// A verdict is what became of a row. It passed if it has an output and no finding.
type verdict struct {
	row       row
	first     *Observation
	finding   *Finding
	undecided string
}

func newTester(m *Model, subject Subject, options Options) (*tester, error) {
	r, err := subject.newRunner(m, options)
	if err != nil {
		return nil, err
	}
	c, err := newComparer(options)
	return &tester{model: m, options: options, runner: r, comparer: c, slots: make(chan struct{}, r.workers)}, err
}

func (t *tester) test(ctx context.Context, rows []row) (*Report, error) {
	verdicts := make([]verdict, len(rows))
	for i, r := range rows {
		verdicts[i].row = r
	}
	err := t.each(ctx, len(rows), func(ctx context.Context, i int) error {
		first, finding, err := t.testRow(ctx, rows[i])
		if err == nil {
			verdicts[i].first, verdicts[i].finding = first, finding
		} else if isUndecided(err) && ctx.Err() == nil {
			verdicts[i].undecided, err = err.Error(), nil
		}
		return err
	})
	report := newReport(t.model.name, verdicts)
	if err == nil && report.Complete && len(report.Findings) == 0 {
		err = t.requireDifferentOutputs(ctx, verdicts)
		if err == nil {
			report.Indistinct, err = t.indistinct(ctx, verdicts)
		}
	}
	if ctx.Err() != nil {
		report.Complete, report.Notes = false, append(report.Notes, budget.Why(ctx))
	} else if err != nil {
		return nil, err
	}
	for _, n := range report.Indistinct {
		report.Notes = append(report.Notes, n.note())
	}
	if t.assumptions != nil {
		report.Assumptions = append(report.Assumptions, t.assumptions()...)
	}
	report.Tests, report.Runs = int(t.tests.Load()), int(t.runs.Load())
	return report, nil
}

func isUndecided(err error) bool { return errors.As(err, new(undecidedError)) }

// each does n jobs, and returns the first error. With one worker it stays on
// this goroutine, so that a Func may call a test's Fatal.
func (t *tester) each(ctx context.Context, n int, job func(ctx context.Context, i int) error) error {
	if t.workers == 1 {
		for i := range n {
			if err := job(ctx, i); err != nil {
				return err
			}
		}
		return nil
	}
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(t.workers)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return job(inner, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

func (t *tester) observe(ctx context.Context, in Input) (Observation, error) {
	t.slots <- struct{}{}
	defer func() { <-t.slots }()
	if err := ctx.Err(); err != nil {
		return Observation{}, err
	}
	t.runs.Add(1)
	output, err := t.run(ctx, in)
	if err != nil {
		err = fmt.Errorf("with %s: %w", in, err)
	}
	return Observation{Input: in, Output: output}, err
}

// observeAll keeps one copy of each text, since a row's outputs are mostly equal.
func (t *tester) observeAll(ctx context.Context, inputs []Input) ([]Observation, error) {
	observations := make([]Observation, len(inputs))
	var texts sync.Map
	err := t.each(ctx, len(inputs), func(ctx context.Context, i int) (err error) {
		observations[i], err = t.observe(ctx, inputs[i])
		text := &observations[i].Output.Text
		kept, _ := texts.LoadOrStore(*text, *text)
		*text = kept.(string)
		return err
	})
	return observations, err
}

func (t *tester) testRow(ctx context.Context, r row) (first *Observation, _ *Finding, _ error) {
	observations, err := t.observeAll(ctx, r.inputs(t.options))
	if err != nil {
		return nil, nil, err
	}
	t.tests.Add(int64(len(observations)))
	first = new(observations[0])
	outputs := make([]Output, len(observations))
	for i, o := range observations {
		outputs[i] = o.Output
	}
	conflict, err := t.conflict(ctx, outputs)
	switch {
	case err != nil:
		return nil, nil, err
	case conflict == nil && first.Output.Ending == timedOut:
		return nil, nil, undecidedError{errors.New("every input timed out")}
	case conflict == nil:
		return first, nil, nil
	}
	p := closestPair(observations, conflict)
	if err := t.minimise(ctx, r, &p); err != nil {
		return nil, nil, err
	}
	finding, err := t.confirm(ctx, r, p)
	return first, finding, err
}

// confirm runs a pair again, to tell whether the inputs are why its outputs differ.
func (t *tester) confirm(ctx context.Context, r row, p pair) (*Finding, error) {
	f := &Finding{Row: r.number, Classes: r.String(), Differing: []string{}}
	for side := 0; side < len(p) && !f.Unstable && !t.computed; side++ {
		again, err := t.observeAll(ctx, slices.Repeat([]Input{p[side].Input}, repeats))
		for i := 0; i < repeats && err == nil && !f.Unstable; i++ {
			f.Unstable, err = t.differ(ctx, p[side].Output, again[i].Output)
			if f.Unstable {
				p = pair{p[side], again[i]}
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, i := range p[0].Input.differences(p[1].Input) {
		f.Differing = append(f.Differing, t.model.parameters[i])
	}
	f.A, f.B = t.withCommand(p[0]), t.withCommand(p[1])
	return f, nil
}

// withCommand adds the command that repeats a run, if the subject has one.
func (t *tester) withCommand(o Observation) Observation {
	if t.command != nil {
		o.Command = t.command(o.Input)
	}
	return o
}
