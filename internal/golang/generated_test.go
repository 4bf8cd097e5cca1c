package golang_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/oracle"
	"github.com/odds/odds/internal/golang/oracle/generate"
)

var (
	batches   = flag.Int("batches", 2, "how many batches of generated programs to check")
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first generated program")
)

const batchSize = 100

// For a longer run: go test ./program -run Generated -batches 50
func TestGeneratedProgramsMatchNativeGo(t *testing.T) {
	t.Parallel()
	for batch := range uint64(*batches) {
		first := *firstSeed + batch*batchSize
		t.Run(fmt.Sprint("from seed ", first), func(t *testing.T) {
			var calls, sources []string
			for seed := first; seed < first+batchSize; seed++ {
				name := fmt.Sprint("Seed", seed)
				calls, sources = append(calls, name+"()"), append(sources, generate.Function(name, seed))
			}
			dir := writePackage(t, generate.Prelude+strings.Join(sources, "\n"))
			want := native(t, oracle.Job{Dir: dir, Calls: calls, Reentrant: true})
			chain, starts := exploreEach(t, dir, calls)
			chain.checkSaving(t)
			outcomes, declined := 0, 0
			for i, start := range starts {
				outcomes += len(want[i].Outcomes)
				got := withoutUnknownCapacities(chain.distribution(start))
				declined += got.Unknown.Sign()
				if diff := oracle.Contradiction(got, want[i]); diff != "" || want[i].Unknown.Sign() != 0 {
					t.Errorf("%s (the oracle gave up on %v):\n%s\n%s", calls[i], want[i].Unknown, diff, sources[i])
				}
			}
			if declined > batchSize/8 {
				t.Errorf("%d programs are refused for a capacity", declined)
			}
			t.Logf("%d states, %d outcomes, %d programs refused for a capacity", chain.Len(), outcomes, declined)
		})
	}
}

// withoutUnknownCapacities counts as unknown the runs that were refused because they
// depend on a capacity that Go's compiler picks.
func withoutUnknownCapacities(d oracle.Distribution) oracle.Distribution {
	for outcome, p := range d.Outcomes {
		if strings.HasPrefix(outcome, "refused: ") && strings.Contains(outcome, "the capacity of a slice") {
			d.Unknown.Add(d.Unknown, p)
			delete(d.Outcomes, outcome)
		}
	}
	return d
}

func writePackage(t testing.TB, source string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range map[string]string{"go.mod": "module subject\n\ngo 1.26\n", "subject.go": source} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
