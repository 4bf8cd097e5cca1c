// Package classes tests a program without knowing its right answers.
//
// A [Model] divides the values of each parameter into classes that the program
// should treat alike:
//
//	classes 1
//	day:    weekend = 1, 7 | weekday = 2..6
//	member: false | true
//
// A primary covering array combines the classes. For each of its rows, a
// secondary array combines values inside those classes, and all the outputs of
// the row must be equivalent. If two are not, either the code or the classes
// are wrong. This is Rick Kuhn's "Oracle-free Testing with Two-layer Covering
// Arrays" (NIST, 2015).
//
// The program is a [Func], a [Command] or a [Distribution]. [Test] checks it
// from a Go test, and [Run] from anywhere else.
package classes

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/internal/sys/textfile"
)

// A Model is some parameters and their classes.
type Model struct {
	name       string
	parameters []string
	groups     []model.Group
}

// ParseModel reads the text of a model. The name is for messages.
func ParseModel(name, text string) (*Model, error) {
	m, err := model.Parse(name, []byte(text))
	if err != nil {
		return nil, err
	}
	return &Model{name, m.Parameters, m.Groups}, nil
}

// ReadModel reads a model from a file.
func ReadModel(path string) (*Model, error) {
	data, err := textfile.ReadFile(path, model.MaxBytes)
	if err != nil {
		return nil, err
	}
	return ParseModel(path, string(data))
}

// Options say how thoroughly to test, and which outputs are equivalent. By
// default, only equal outputs are.
type Options struct {
	// Primary is the strength of the array over the classes, and Secondary that
	// of the arrays over the values inside them. Each is from 1 to 6.
	Primary, Secondary int
	// Random adds that many inputs to each row, drawn from inside its classes.
	Random int
	// Seed decides the arrays and the random inputs.
	Seed uint64
	// Workers is how many inputs run at once. The default is one for each core
	// for a Command, and 1 for a Func. A Distribution always has 1.
	Workers int

	// Tolerance and RelativeTolerance accept outputs that differ only in numbers
	// that are within either. The latter is a share of the larger magnitude.
	Tolerance, RelativeTolerance float64
	// Equivalent, if set, judges two texts that differ. It should be transitive,
	// since each output of a row is compared with the first. Workers call it at once.
	Equivalent func(a, b string) bool
	// EquivalentCommand does the same. It is split at spaces outside quotes, and
	// {a} and {b} stand for files that hold the texts. It exits with 0 if they are
	// equivalent, and with 1 if not.
	EquivalentCommand string
}

func (o Options) validate() error {
	const maxStrength = 6
	tolerant := o.Tolerance != 0 || o.RelativeTolerance != 0
	switch {
	case min(o.Primary, o.Secondary) < 0 || max(o.Primary, o.Secondary) > maxStrength:
		return fmt.Errorf("a strength is from 1 to %d", maxStrength)
	case o.Random < 0 || o.Workers < 0:
		return errors.New("the numbers of random inputs and of workers cannot be negative")
	case !(o.Tolerance >= 0) || math.IsInf(o.Tolerance, 0) || !(o.RelativeTolerance >= 0 && o.RelativeTolerance < 1):
		return errors.New("a tolerance is a finite number from 0 up, and a relative one is below 1")
	case tolerant && o.Equivalent != nil, o.EquivalentCommand != "" && (tolerant || o.Equivalent != nil):
		return errors.New("give a tolerance or one predicate, not both")
	}
	return nil
}

// Run tests a subject. Findings are in the report, and are no error. It is an
// error if the subject cannot be run, or if every row gives the same output.
// If ctx ends, the report has the rows so far.
func Run(ctx context.Context, m *Model, subject Subject, options Options) (*Report, error) {
	start := time.Now()
	if err := options.validate(); err != nil {
		return nil, err
	}
	t, err := newTester(m, subject, options)
	if err != nil {
		return nil, err
	}
	rows, err := plan(ctx, m, options)
	if err != nil {
		return nil, err
	}
	report, err := t.test(ctx, rows)
	if err != nil {
		return nil, err
	}
	report.elapsed = time.Since(start)
	return report, nil
}

// T is the part of [testing.TB] that Test needs.
type T interface {
	Helper()
	Context() context.Context
	Log(args ...any)
	Error(args ...any)
}

// Test runs the model in a file, and fails t unless every row passes.
func Test(t T, path string, subject Subject, options Options) {
	t.Helper()
	m, err := ReadModel(path)
	var report *Report
	if err == nil {
		report, err = Run(t.Context(), m, subject, options)
	}
	if err != nil {
		t.Error(err)
		return
	}
	var text strings.Builder
	_ = report.WriteText(&text) // a Builder never fails
	for _, note := range report.Notes {
		fmt.Fprintln(&text, "note:", note)
	}
	if len(report.Findings) > 0 || !report.Complete {
		t.Error(text.String())
	} else {
		t.Log(text.String())
	}
}
