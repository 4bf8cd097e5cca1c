package oracle

import (
	"math/big"
	"os"
	"path/filepath"
	"testing"
)

const subjectSource = `package subject

import (
	"math/rand/v2"
	"os"
)

var runs int

func Sum() (int, bool) { runs++; return rand.IntN(2) + rand.IntN(2), runs == 1 }

func Ends() {
	defer func() { recover() }()
	if rand.IntN(3) == 0 {
		os.Exit(4)
	}
}

func Flips() (n int) {
	for rand.IntN(2) == 1 {
		n++
	}
	return 2 / (1 - n)
}
`

func distribution(unknown *big.Rat, outcomes map[string]*big.Rat) Distribution {
	return Distribution{Outcomes: outcomes, Unknown: unknown}
}

func TestRunMatchesCounting(t *testing.T) {
	dir, r := t.TempDir(), big.NewRat
	if err := os.WriteFile(filepath.Join(dir, "subject.go"), []byte(subjectSource), 0o644); err != nil {
		t.Fatal(err)
	}
	job := Job{Dir: dir, Calls: []string{"Sum()", "Ends()", "Flips()", "[]*int{new(int)}"}, Depth: 3}
	got, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Distribution{
		distribution(r(0, 1), map[string]*big.Rat{"0, true": r(1, 4), "1, true": r(1, 2), "2, true": r(1, 4)}),
		distribution(r(0, 1), map[string]*big.Rat{"exit 4": r(1, 3), "returned": r(2, 3)}),
		distribution(r(1, 8), map[string]*big.Rat{"2": r(1, 2), "panic: runtime error: integer divide by zero": r(1, 4), "-2": r(1, 8)}),
		distribution(r(0, 1), map[string]*big.Rat{"[0x?]": r(1, 1)}),
	} {
		if got[i].Unknown.Cmp(want.Unknown) != 0 {
			t.Errorf("%s leaves %v unknown, want %v", job.Calls[i], got[i].Unknown, want.Unknown)
		}
		if diff := Contradiction(distribution(r(0, 1), got[i].Outcomes), distribution(r(0, 1), want.Outcomes)); diff != "" {
			t.Errorf("%s:\n%s", job.Calls[i], diff)
		}
	}
}

func TestContradictionAllowsOnlyTheUnknownMass(t *testing.T) {
	r := big.NewRat
	partial := distribution(r(1, 4), map[string]*big.Rat{"a": r(1, 2), "b": r(1, 4)})
	for _, test := range []struct {
		a, b, c *big.Rat
		agrees  bool
	}{
		{r(3, 4), r(1, 4), r(0, 1), true},
		{r(1, 2), r(1, 4), r(1, 4), true},
		{r(4, 5), r(1, 5), r(0, 1), false},
		{r(2, 5), r(2, 5), r(1, 5), false},
	} {
		whole := distribution(r(0, 1), map[string]*big.Rat{"a": test.a, "b": test.b, "c": test.c})
		if (Contradiction(whole, partial) == "") != test.agrees || (Contradiction(partial, whole) == "") != test.agrees {
			t.Errorf("%v: want agreement to be %v", whole.Outcomes, test.agrees)
		}
	}
}
