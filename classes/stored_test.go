package classes_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/odds/odds/classes"
)

// The file is the model in the first release's docs, which has every form of that version.
func TestAModelOfVersion1OpensWhole(t *testing.T) {
	model, err := classes.ReadModel("testdata/version1.classes")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	record := classes.Func(func(in classes.Input) bool {
		seen["day "+in.Text("day")] = true
		seen["weight "+in.Text("weight")] = true
		seen["pair "+in.Text("own")+" "+in.Text("other")] = true
		return in.Bool("member")
	})
	report, err := classes.Run(t.Context(), model, record, classes.Options{Primary: 4})
	if err != nil || report.Rows != 2*2*2*3 {
		t.Fatalf("got %+v, %v; want a row for each combination of classes", report, err)
	}
	want := []string{
		"day 1", "day 2", "day 6", "day 7",
		"pair 0 0", "pair 0 1", "pair 0 1000", "pair 1 0", "pair 1000 0", "pair 1000 1000", "pair 1000 999", "pair 999 1000",
		"weight 0.01", "weight 0.99", "weight 1", "weight 10", "weight too much",
	}
	if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, want) {
		t.Errorf("got the values %q, want %q", got, want)
	}
}
