package classes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/odds/odds/classes/internal/tolerance"
	"github.com/odds/odds/internal/sys/process"
)

// A comparer decides which outputs are equivalent. The zero value demands equality.
type comparer struct {
	accepts   func(ctx context.Context, a, b string) (bool, error)
	tolerance *tolerance.Tolerance
}

func newComparer(o Options) (comparer, error) {
	var c comparer
	if o.EquivalentCommand != "" {
		words, err := process.Split(o.EquivalentCommand)
		filled := false
		if err == nil {
			filled, err = usesPlaceholders(words, []string{"a", "b"})
		}
		if err != nil {
			return c, fmt.Errorf("--equivalent: %w", err)
		}
		if !filled {
			words = append(words, "{a}", "{b}")
		}
		c.accepts = predicateCommand(words).accepts
	}
	if o.Tolerance != 0 || o.RelativeTolerance != 0 {
		c.tolerance = new(tolerance.New(o.Tolerance, o.RelativeTolerance))
		o.Equivalent = c.tolerance.Accepts
	}
	if o.Equivalent != nil {
		c.accepts = func(_ context.Context, a, b string) (bool, error) { return o.Equivalent(a, b), nil }
	}
	return c, nil
}

func (c comparer) differ(ctx context.Context, a, b Output) (bool, error) {
	if a.Ending != b.Ending || c.accepts == nil {
		return !identical(a, b), nil
	}
	if a.Text == b.Text {
		return false, nil
	}
	equivalent, err := c.accepts(ctx, a.Text, b.Text)
	return !equivalent, err
}

func identical(a, b Output) bool {
	return a.Text == b.Text && a.Detail == b.Detail && a.Ending == b.Ending
}

// conflict returns two outputs that are not equivalent, or none.
func (c comparer) conflict(ctx context.Context, outputs []Output) ([]Output, error) {
	first := outputs[0]
	texts, seen := []string{first.Text}, map[string]bool{first.Text: true}
	for _, output := range outputs {
		if output.Ending == first.Ending && output.Detail == first.Detail && seen[output.Text] {
			continue
		}
		if differ, err := c.differ(ctx, first, output); differ || err != nil {
			return []Output{first, output}, err
		}
		texts, seen[output.Text] = append(texts, output.Text), true
	}
	if c.tolerance != nil {
		if a, b, found := c.tolerance.Outliers(texts); found {
			return []Output{{Text: texts[a], Ending: first.Ending}, {Text: texts[b], Ending: first.Ending}}, nil
		}
	}
	return nil, nil
}

type predicateCommand []string

func (p predicateCommand) accepts(ctx context.Context, a, b string) (_ bool, err error) {
	folder, err := os.MkdirTemp("", "odds-classes-")
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	path := func(name string) string { return filepath.Join(folder, name) }
	if err := errors.Join(os.WriteFile(path("a"), []byte(a), 0o600), os.WriteFile(path("b"), []byte(b), 0o600)); err != nil {
		return false, err
	}
	// A predicate such as diff prints both texts, and a little more.
	job := process.Job{Timeout: DefaultTimeout, MaxOutput: DefaultMaxOutput + 4*(len(a)+len(b))}
	for _, word := range p {
		job.Args = append(job.Args, fill(word, path))
	}
	switch result, err := job.Run(ctx); {
	case err != nil:
		return false, fmt.Errorf("--equivalent: %w", err)
	case result.TimedOut:
		return false, fmt.Errorf("--equivalent: %s gave no answer in %v", p[0], job.Timeout)
	case result.Status != 0 && result.Status != 1:
		return false, fmt.Errorf("--equivalent: %s must exit with 0 or 1, but ended with %s and wrote %q", p[0], result.Ending, strings.TrimSpace(result.Stderr))
	default:
		return result.Status == 0, nil
	}
}
