package outcome

import (
	"slices"
	"testing"
)

func TestNaturalOrder(t *testing.T) {
	want := []string{
		"", "-10", "-2", "0", "1e-07", "0.25", "0.5", "02", "2", "10", "9007199254740992", "9007199254740993", "1e+21",
		"[-1 5]", "[2 3]", "[2 10]", "a-2", "a-10", "false", "true",
	}
	names := slices.Clone(want)
	slices.Reverse(names)
	var got []string
	for _, i := range NaturalOrder(names) {
		got = append(got, names[i])
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
