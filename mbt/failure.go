package mbt

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/sys/outfile"
	"github.com/odds/odds/mbt/internal/spec"
	"github.com/odds/odds/mbt/internal/stored"
)

// A failureFile is a finding as it is stored.
type failureFile struct {
	stored.Heading
	Rule
	Recurred int    `json:"recurred"`
	Repeats  int    `json:"repeats"`
	Steps    []Step `json:"steps"`
}

// callers returns the Options.Callers that the failure needs.
func (f *failureFile) callers() (callers int) {
	for _, step := range f.Steps {
		callers = max(callers, step.Caller)
	}
	if callers > 0 || f.Rule == ruleLinearizable {
		return max(callers, 2)
	}
	return 0
}

var notInFileName = lazyregexp.New(`[^A-Za-z0-9]+`)

func fileName(text string) string {
	name := strings.Trim(notInFileName().ReplaceAllString(text, "-"), "-")
	return name[:min(len(name), 60)]
}

// save names the file by the rule and the inputs, so that it replaces no other failure.
func (r *run) save(ctx context.Context, f *Finding) error {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, r.Name, f.Rule)
	for _, i := range inputsOf(f.Steps) {
		_, _ = fmt.Fprintln(digest, f.Steps[i].Event)
		if caller := f.Steps[i].Caller; caller > 0 {
			_, _ = fmt.Fprintln(digest, caller)
		}
	}
	stem := filepath.Join(r.Failures, strings.TrimPrefix(fmt.Sprintf("%s-%x", fileName(f.Name), digest.Sum(nil)[:4]), "-"))
	if err := os.MkdirAll(r.Failures, 0o777); err != nil {
		return err
	}
	file := outfile.File{Name: stem + ".json", Mark: stored.Failure.Mark()}
	for n := 2; outfile.Exists(file.Name) && !file.Mark.Opens(file.Name); n++ { // someone else's
		file.Name = fmt.Sprintf("%s-%d.json", stem, n)
	}
	err := outfile.Guard{}.Write(context.WithoutCancel(ctx), file.With(func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(failureFile{stored.Failure.Heading(r.Name), f.Rule, f.Recurred, f.Repeats, f.Steps})
	}))
	if err == nil {
		f.File = file.Name
	}
	return err
}

// checkFailureFolder refuses a folder that could take no failure. It need not exist yet.
func checkFailureFolder(folder string) error {
	if folder == "" {
		return nil
	}
	for !outfile.Exists(folder) && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
	}
	if err := outfile.CheckFolder(folder); err != nil {
		return fmt.Errorf("cannot save failures in %s: %w", folder, err)
	}
	return nil
}

// A foreignFailure is a sound file that belongs to another run.
type foreignFailure struct{ error }

// Replay runs a saved failure again, up to 100 times if it did not always recur, and 2,000 times if
// it has several callers. Of the options it uses the timeouts, the monitor and OnTest.
func (m *Model[S]) Replay(ctx context.Context, file string, options Options, adapter Adapter) (*Result, error) {
	var f failureFile
	if err := stored.Read(file, stored.Failure, &f); err != nil {
		return nil, err
	}
	if f.Model != m.definition.Name {
		return nil, foreignFailure{fmt.Errorf("%s is a failure of the model %q, not of %q", file, f.Model, m.definition.Name)}
	}
	if f.Rule == ruleMonitor && options.Monitor == nil {
		return nil, foreignFailure{fmt.Errorf("%s is a monitor's failure, so replay needs the same --monitor, --hide and --rename, or Options.Monitor", file)}
	}
	for i, step := range f.Steps {
		if err := checkSaved(&m.definition, step); err != nil {
			return nil, fmt.Errorf("%s: step %d: %w", file, i+1, err)
		}
	}
	tries := 100
	if f.Repeats > 0 && f.Recurred == f.Repeats {
		tries = 5
	}
	options = Options{
		Timeout: options.Timeout, Quiet: options.Quiet, Slack: options.Slack, Monitor: options.Monitor, OnTest: options.OnTest,
		Callers: f.callers(), Horizon: 1, ErrorRate: -1, ShrinkTime: -1,
	}
	if options.Callers > 1 {
		tries, options.Monitor = repeats*racePersistence, nil
	}
	options.Steps = (tries + 1) * (len(f.Steps) + 1) * maxStreak
	return execute(ctx, &m.definition, options, []Adapter{adapter}, func(r *run, ctx context.Context, conn *connection) {
		var skipped []Step
		whole := false
		for try := 0; try < tries && r.mayTest(ctx, conn) && r.result.finding(f.Rule) == nil; try++ {
			d := r.repeater(f.Steps, false)
			r.runCounted(ctx, conn, d)
			if script, ok := d.(*scriptDriver); ok {
				skipped, whole = script.skipped, whole || len(script.skipped) == 0
			}
		}
		if !whole && len(skipped) > 0 && len(r.result.Findings) == 0 {
			r.miss("the model never enabled %s in its turn", skipped[0].Event)
		}
	})
}

// checkSaved says what is wrong with a step of a failure file.
func checkSaved(d *spec.Definition, step Step) error {
	switch {
	case step.Caller < 0 || step.Caller > maxCallers:
		return fmt.Errorf(`its "caller" is not between 1 and %d`, maxCallers)
	case step.Kind == Output, step.Kind == Hidden && d.IsWait(step.Event):
		return nil
	case step.Kind != Input:
		return errors.New(`its "kind" is neither "input" nor "output"`)
	case d.KindOf(step.Action) != Input:
		return fmt.Errorf("the model has no input %q", step.Action)
	}
	return d.CheckParams(step.Event)
}
