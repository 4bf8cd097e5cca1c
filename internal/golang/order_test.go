package golang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/oracle"
	"github.com/odds/odds/internal/golang/oracle/generate"
)

// For a longer run: go test ./program -run OrderOfEvaluation -batches 50
func TestOrderOfEvaluationMatchesNativeGo(t *testing.T) {
	t.Parallel()
	const statements = 250 // in a batch
	for batch := range uint64(*batches) {
		var calls, sources []string
		for i := range uint64(statements) {
			seed := *firstSeed + batch*statements + i
			name := fmt.Sprint("Seed", seed)
			calls, sources = append(calls, name+"()"), append(sources, generate.Order(name, seed))
		}
		dir := writePackage(t, generate.OrderPrelude+strings.Join(sources, "\n"))
		want := native(t, oracle.Job{Dir: dir, Calls: calls, Reentrant: true})
		chain, starts := exploreEach(t, dir, calls)
		for i, start := range starts {
			if diff := chain.disagreement(start, want[i]); diff != "" {
				t.Errorf("%s%s", sources[i], diff)
			}
		}
	}
}
