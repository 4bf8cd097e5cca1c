package mbt

import (
	"context"
	"errors"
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
// A goal or a scenario that the system did not follow skips it. An adapter that is an
// [io.Closer] is closed.
//
// Failures are saved in options.Failures, by default testdata/failures/NAME for the
// test's name. The files there are replayed first, until they are deleted.
func (m *Model[S]) Test(t T, options Options, adapters ...Adapter) *Result {
	t.Helper()
	defer closeAll(adapters)
	if options.Failures == "" {
		options.Failures = filepath.Join("testdata", "failures", fileName(t.Name()))
	}
	saved, _ := os.ReadDir(options.Failures)
	for _, entry := range saved {
		if file := filepath.Join(options.Failures, entry.Name()); filepath.Ext(file) == ".json" && len(adapters) > 0 {
			switch result, err := m.Replay(t.Context(), file, options, adapters[0]); {
			case errors.As(err, new(foreignFailure)): // one test may have several runs
				t.Logf("not replayed: %v", err)
			case err != nil:
				t.Fatalf("%v", err)
			case result.Verdict == Fail:
				t.Fatalf("replaying %s:\n%s", file, result.Findings[0])
			case result.Verdict == Inconclusive:
				t.Logf("replaying %s gives no verdict:\n%s", file, result.doubts())
			}
		}
	}
	result, err := m.Run(t.Context(), options, adapters...)
	switch {
	case err != nil:
		t.Fatalf("%v", err)
	case result.Verdict == Fail || result.Inconclusive > 0 || result.Coverage.Inputs.Covered+result.Coverage.Outputs.Covered == 0 && result.Verdict != Pass:
		t.Fatalf("%s", result)
	case result.Verdict == Inconclusive:
		t.Skipf("%s", result)
	default:
		t.Logf("%s", result)
	}
	return result
}
