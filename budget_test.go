package odds_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/format"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/odds/odds"
	"github.com/odds/odds/explorer"
	"github.com/odds/odds/export"
	"github.com/odds/odds/label"
)

// A greedyRing is a cycle of states, which takes a megabyte to explain each step.
type greedyRing struct{ hoard [][]byte }

func (*greedyRing) Initial(out *explorer.Successors) error {
	out.Add([]byte{0}, 1, 1)
	return nil
}

func (*greedyRing) Expand(state []byte, out *explorer.Successors) error {
	out.Add([]byte{state[0] + 1}, 1, 1)
	return nil
}

func (*greedyRing) Labels() []string                 { return nil }
func (*greedyRing) Holds(string, []byte) bool        { return false }
func (*greedyRing) Value(string, []byte) label.Value { return label.Value{} }
func (*greedyRing) Variables() []label.Variable      { return nil }
func (*greedyRing) Describe([]byte) string           { return "state" }
func (*greedyRing) Err() error                       { return nil }

func (r *greedyRing) Explain(_, _ []byte) []string {
	r.hoard = append(r.hoard, make([]byte, 1<<20))
	time.Sleep(2 * time.Millisecond) // the heap is looked at now and then
	return nil
}

func TestABudgetEndsTheWritingOfAnExport(t *testing.T) {
	t.Chdir(t.TempDir())
	report := must(odds.FromSystem(new(greedyRing)).Export(t.Context(), "m", export.Dot, odds.Options{MaxMemory: 8 << 20}))
	left := must(os.ReadDir("."))
	if report.Answered || len(report.Files)+len(left) > 0 || !slices.Contains(report.Notes, "nothing was written: --max-memory allows no more") {
		t.Errorf("got %+v, and the files %v", report, left)
	}
}

func TestScenariosThatABudgetCutsShortCountOnlyWhatIsListed(t *testing.T) {
	criterion := odds.Criterion{Cover: odds.CoverStates}
	chosen := must(odds.FromSystem(new(greedyRing)).Scenarios(t.Context(), criterion, odds.Options{MaxMemory: 8 << 20}))
	if chosen.Answered || len(chosen.Scenarios) > 0 || chosen.Covered != 0 || chosen.Goals != 256 || len(chosen.Unreachable) > 0 ||
		!slices.Contains(chosen.Notes, "further scenarios are left out: --max-memory allows no more") {
		t.Errorf("got %d scenarios, and %+v", len(chosen.Scenarios), chosen.Coverage)
	}
}

func TestStreamedScenariosAreWhatTheStandardLibraryWouldWrite(t *testing.T) {
	chosen := must(loadForScenarios(t, "./examples/shuffle", "Naive(3)").Scenarios(t.Context(), odds.Criterion{}, odds.Options{}))
	var streamed, whole, test bytes.Buffer
	encoder := json.NewEncoder(&whole)
	encoder.SetEscapeHTML(false)
	if err := errors.Join(chosen.WriteJSON(&streamed), encoder.Encode(chosen), chosen.WriteGoTest(&test, "")); err != nil {
		t.Fatal(err)
	}
	if streamed.String() != whole.String() {
		t.Errorf("got\n%swant\n%s", &streamed, &whole)
	}
	if formatted := must(format.Source(test.Bytes())); !bytes.Equal(formatted, test.Bytes()) || bytes.Count(formatted, []byte("{[]string{")) != 6 {
		t.Errorf("the test is\n%s", &test)
	}
}
