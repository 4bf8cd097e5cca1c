package golang_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/oracle"
)

// Each folder under testdata/runtime is a subject on which Go's compiler or runtime
// has a say, and each exported function is a case. One in refused.go is refused at
// its line that says "// refused: CAUSE". Any other does what it does natively.
func TestRuntimeIsRightOrRefused(t *testing.T) {
	t.Parallel()
	dirs, err := filepath.Glob("testdata/runtime/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no subjects: %v", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			var answered, refused []string
			for _, c := range exportedCalls(t, dir) {
				if c.file == "refused.go" {
					refused = append(refused, c.call)
				} else {
					answered = append(answered, c.call)
				}
			}
			chain, starts := exploreEach(t, dir, slices.Concat(answered, refused))
			chain.checkSaving(t)
			for i, want := range native(t, oracle.Job{Dir: dir, Calls: answered}) {
				if diff := chain.disagreement(starts[i], want); diff != "" {
					t.Errorf("%s: %s", answered[i], diff)
				}
			}
			for i, call := range refused {
				where, cause := markedRefusal(t, dir, call)
				for outcome := range chain.distribution(starts[len(answered)+i]).Outcomes {
					if first, _, _ := strings.Cut(outcome, "\n"); !hasAll(first, []string{"refused: ", where, cause}) {
						t.Errorf("%s gives %q, want a refusal at %s with %q", call, outcome, where, cause)
					}
				}
			}
		})
	}
}

// markedRefusal returns the first line in the function called that is marked as refused.
func markedRefusal(t *testing.T, dir, call string) (where, cause string) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(dir, "refused.go"))
	if err != nil {
		t.Fatal(err)
	}
	inside := false
	for i, line := range strings.Split(string(source), "\n") {
		inside = inside || strings.HasPrefix(line, "func "+call)
		if _, cause, marked := strings.Cut(line, "// refused: "); marked && inside {
			return fmt.Sprintf("refused.go:%d:", i+1), cause
		}
	}
	t.Fatalf("no line of %s is marked as refused", call)
	return "", ""
}
