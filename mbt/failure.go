package mbt

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/internal/replace"
	"github.com/odds/odds/internal/textfile"
)

const (
	failureFormat  = "odds failure"
	failureVersion = 1
	maxFailureFile = 64 << 20
)

// A failureFile is a finding as it is stored.
type failureFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Model   string `json:"model"`
	Rule
	Recurred int    `json:"recurred"`
	Repeats  int    `json:"repeats"`
	Steps    []Step `json:"steps"`
}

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
	name := filepath.Join(r.Failures, strings.TrimPrefix(fmt.Sprintf("%s-%x.json", fileName(f.Name), digest.Sum(nil)[:4]), "-"))
	if err := os.MkdirAll(r.Failures, 0o777); err != nil {
		return err
	}
	err := replace.Files(context.WithoutCancel(ctx), []replace.File{{Name: name, Write: func(w *bufio.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(failureFile{failureFormat, failureVersion, r.name, f.Rule, f.Recurred, f.Repeats, f.Steps})
	}}})
	if err == nil {
		f.File = name
	}
	return err
}

func readFailure(name string) (*failureFile, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFailureFile+1))
	if err != nil {
		return nil, err
	}
	f, err := parseFailure(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return f, nil
}

func parseFailure(data []byte) (*failureFile, error) {
	if len(data) > maxFailureFile {
		return nil, fmt.Errorf("a saved failure has at most %d bytes", maxFailureFile)
	}
	data = []byte(textfile.Decode(data))
	// A later version may give the other keys other types.
	var head struct {
		Format  string
		Version int
	}
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &head); {
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	case err != nil || head.Format != failureFormat || head.Version < 1:
		return nil, fmt.Errorf(`it is not a saved failure, which has "format": %q and a "version"`, failureFormat)
	case head.Version > failureVersion:
		return nil, fmt.Errorf("it has version %d, and this release reads up to %d", head.Version, failureVersion)
	}
	f := new(failureFile)
	return f, json.Unmarshal(data, f)
}

// Replay runs a saved failure again, up to 100 times if it did not always recur. Of
// the options it uses the timeouts, the monitor and OnTest.
func (m *Model[S]) Replay(ctx context.Context, file string, options Options, adapter Adapter) (*Result, error) {
	f, err := readFailure(file)
	if err != nil {
		return nil, err
	}
	if f.Model != m.name {
		return nil, fmt.Errorf("%s is a failure of the model %q, not of %q", file, f.Model, m.name)
	}
	for i, step := range f.Steps {
		if step.Kind == Input && m.kindOf(step.Action) != Input {
			return nil, fmt.Errorf("%s: step %d: the model has no input %q", file, i+1, step.Action)
		} else if step.Kind != Input && step.Kind != Output {
			return nil, fmt.Errorf(`%s: step %d: its "kind" is neither "input" nor "output"`, file, i+1)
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
	return m.execute(ctx, options, []Adapter{adapter}, func(r *run, ctx context.Context, l *line) {
		var skipped []Step
		whole := false
		for try := 0; try < tries && r.mayTest(ctx, l) && r.result.finding(f.Rule) == nil; try++ {
			d := &script{steps: slices.Clone(f.Steps)}
			r.perform(ctx, l, d)
			skipped, whole = d.skipped, whole || len(d.skipped) == 0
		}
		if !whole && len(skipped) > 0 && len(r.result.Findings) == 0 {
			r.result.Missed = append(r.result.Missed, fmt.Sprintf("the model never enabled %s in its turn", skipped[0].Event))
		}
	})
}
