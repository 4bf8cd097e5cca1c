package mbt

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/internal/sys/outfile"
)

// A failureFile is a finding as it is stored.
type failureFile struct {
	heading
	Rule
	Recurred int    `json:"recurred"`
	Repeats  int    `json:"repeats"`
	Steps    []Step `json:"steps"`
}

var failureMark = outfile.Opening(`\{\s*"format": "` + failureFormat.name + `",`)

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9]+`)

func fileName(text string) string {
	name := strings.Trim(notInFileName.ReplaceAllString(text, "-"), "-")
	return name[:min(len(name), 60)]
}

// save names the file by the rule and the inputs, so that it replaces no other failure.
func (r *run) save(ctx context.Context, f *Finding) error {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, r.name, f.Rule)
	for _, i := range inputsOf(f.Steps) {
		_, _ = fmt.Fprintln(digest, f.Steps[i].Event)
	}
	stem := filepath.Join(r.Failures, strings.TrimPrefix(fmt.Sprintf("%s-%x", fileName(f.Name), digest.Sum(nil)[:4]), "-"))
	if err := os.MkdirAll(r.Failures, 0o777); err != nil {
		return err
	}
	file := outfile.File{Name: stem + ".json", Mark: failureMark}
	for n := 2; outfile.Exists(file.Name) && !failureMark.Opens(file.Name); n++ { // someone else's
		file.Name = fmt.Sprintf("%s-%d.json", stem, n)
	}
	err := outfile.Guard{}.Write(context.WithoutCancel(ctx), file.With(func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(failureFile{failureFormat.heading(r.name), f.Rule, f.Recurred, f.Repeats, f.Steps})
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

// Replay runs a saved failure again, up to 100 times if it did not always recur. Of
// the options it uses the timeouts, the monitor and OnTest.
func (m *Model[S]) Replay(ctx context.Context, file string, options Options, adapter Adapter) (*Result, error) {
	var f failureFile
	if err := readFile(file, failureFormat, &f); err != nil {
		return nil, err
	}
	if f.Model != m.name {
		return nil, foreignFailure{fmt.Errorf("%s is a failure of the model %q, not of %q", file, f.Model, m.name)}
	}
	if f.Rule == ruleMonitor && options.Monitor == nil {
		return nil, foreignFailure{fmt.Errorf("%s is a monitor's failure, so replay needs the same --monitor, --hide and --rename, or Options.Monitor", file)}
	}
	for i, step := range f.Steps {
		if step.Kind == Input && m.kindOf(step.Action) != Input {
			return nil, fmt.Errorf("%s: step %d: the model has no input %q", file, i+1, step.Action)
		}
		if step.Kind != Input && step.Kind != Output {
			return nil, fmt.Errorf(`%s: step %d: its "kind" is neither "input" nor "output"`, file, i+1)
		}
		if err := m.checkParams(step.Event); err != nil && step.Kind == Input {
			return nil, fmt.Errorf("%s: step %d: %w", file, i+1, err)
		}
	}
	tries := 100
	if f.Repeats > 0 && f.Recurred == f.Repeats {
		tries = 5
	}
	options = Options{
		Timeout: options.Timeout, Quiet: options.Quiet, Monitor: options.Monitor, OnTest: options.OnTest,
		Horizon: 1, Steps: (tries + 1) * (len(f.Steps) + 1) * maxStreak, ErrorRate: -1, ShrinkTime: -1,
	}
	return m.execute(ctx, options, []Adapter{adapter}, func(r *run, ctx context.Context, conn *connection) {
		var skipped []Step
		whole := false
		for try := 0; try < tries && r.mayTest(ctx, conn) && r.result.finding(f.Rule) == nil; try++ {
			d := &scriptDriver{steps: slices.Clone(f.Steps)}
			r.runCounted(ctx, conn, d)
			skipped, whole = d.skipped, whole || len(d.skipped) == 0
		}
		if !whole && len(skipped) > 0 && len(r.result.Findings) == 0 {
			r.miss("the model never enabled %s in its turn", skipped[0].Event)
		}
	})
}
