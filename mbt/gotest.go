package mbt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// T is the part of [testing.TB] that [Model.Test] uses.
type T interface {
	Context() context.Context
	Name() string
	Helper()
	Logf(format string, arguments ...any)
	Fatalf(format string, arguments ...any)
	Skipf(format string, arguments ...any)
}

// Test is [Model.Run] inside go test. A failure, or a test that could not be made, fails t.
// Any other inconclusive run skips it. An adapter that is an [io.Closer] is closed.
//
// Failures are saved in options.Failures, by default testdata/failures/NAME for the
// test's name. The files there are replayed first, until they are deleted.
func (m *Model[S]) Test(t T, options Options, adapters ...Adapter) *Result {
	t.Helper()
	var result *Result // the last, of a replay or of the run
	var err error
	defer func() { closeAll(adapters, result.leftACall()) }()
	if options.Failures == "" {
		options.Failures = filepath.Join("testdata", "failures", fileName(t.Name()))
	}
	saved, _ := os.ReadDir(options.Failures)
	for _, entry := range saved {
		file := filepath.Join(options.Failures, entry.Name())
		if filepath.Ext(file) != ".json" || len(adapters) == 0 {
			continue
		}
		result, err = m.Replay(t.Context(), file, options, adapters[0])
		switch {
		case errors.As(err, new(foreignFailure)): // one test may have several runs
			t.Logf("not replayed: %v", err)
		case err != nil:
			t.Fatalf("%v", err)
		case result.Verdict == Fail:
			t.Fatalf("replaying %s:\n%s", file, result.Findings[0])
		case result.leftACall():
			t.Fatalf("replaying %s gives no verdict:\n%s", file, result.inconclusiveText())
		case result.Verdict == Inconclusive:
			t.Logf("replaying %s gives no verdict:\n%s", file, result.inconclusiveText())
		}
	}
	var hint string
	if !options.hasSeed() {
		options = options.withSeed()
		hint = fmt.Sprintf("to make the same choices again, run go test with -mbt.seed=%d", options.Seed)
	}
	result, err = m.Run(t.Context(), options, adapters...)
	switch {
	case err != nil:
		t.Fatalf("%v\n%s", err, hint)
	case result.Verdict == Fail || result.Inconclusive > 0 || result.Coverage.Inputs.Covered+result.Coverage.Outputs.Covered == 0 && result.Verdict != Pass:
		t.Fatalf("%s%s", result, hint)
	case result.Verdict == Inconclusive:
		t.Skipf("%s%s", result, hint)
	default:
		t.Logf("%s%s", result, hint)
	}
	return result
}
