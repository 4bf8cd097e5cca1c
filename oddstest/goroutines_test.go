package oddstest_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/odds/odds/oddstest"
)

var (
	schedules = oddstest.In("../testdata/schedules")
	timers    = oddstest.In("../testdata/schedules/timers")
)

// pastedReplay returns the draws of the call of Replay that a failure advises.
func pastedReplay(t *testing.T, failure, options string) string {
	t.Helper()
	found := regexp.MustCompile(`oddstest.Replay\(t, "[^"]*", "([^"]*)", .*` + regexp.QuoteMeta(options) + `\)\n`).FindStringSubmatch(failure)
	if found == nil {
		t.Fatalf("no replay in %q", failure)
	}
	return found[1]
}

// The claim itself holds whatever follows the race.
func TestRaceFailsAnyAssertion(t *testing.T) {
	t.Parallel()
	r, again := &recorder{TB: t, ctx: t.Context()}, &recorder{TB: t, ctx: t.Context()}
	oddstest.Holds(r, "Racy()", "P>0.5 [ F !result ]", schedules)
	oddstest.Replay(again, "Racy()", pastedReplay(t, r.errors.String(), ""), schedules)
	for _, failure := range []string{r.errors.String(), again.errors.String()} {
		if !strings.HasPrefix(failure, "Racy() has a data race between the write at ") {
			t.Errorf("got %q", failure)
		}
	}
}

func TestLeakReplays(t *testing.T) {
	t.Parallel()
	r, again := &recorder{TB: t, ctx: t.Context()}, &recorder{TB: t, ctx: t.Context()}
	oddstest.Holds(r, "Timeout()", `P<=0 [ F "leak" ]`, timers)
	got := oddstest.Replay(again, "Timeout()", pastedReplay(t, r.errors.String(), "oddstest.Leaks()"), timers, oddstest.Leaks())
	if got != "false" || !strings.Contains(again.errors.String(), "leaves a goroutine blocked for ever") {
		t.Errorf("got %q, with the errors %q", got, &again.errors)
	}
}

func TestLag(t *testing.T) {
	t.Parallel()
	oddstest.Equal(t, "Hasty()", "Pmax=? [ F result ]", 1, timers)
	oddstest.Equal(t, "Hasty()", "Pmax=? [ F result ]", 0, timers, oddstest.Lag(0))
}
