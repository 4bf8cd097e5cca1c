package golang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/program"
)

func TestRunServesEveryRandomAPI(t *testing.T) {
	t.Parallel()
	p := mustLoad(t, program.Config{Target: "testdata/world/apis", Call: "Each()"})
	run := func(execution program.Execution) string {
		ending, err := p.Run(t.Context(), execution)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Trim(ending.Outcome, "[]")
	}

	const listed = "99 999 1099511627775 4 5 6 7 4294967295 18446744073709551615 10 255 12 13 14 15 16 17 18 19 999 " +
		"0.25 0.5 -1.5 2.5 0 0.75 3.5 0.125 1267650600228229401496703205375"
	draws := strings.Fields(listed)
	if got := run(program.Execution{Draws: draws}); got != listed {
		t.Errorf("the draws return\n%s\nwant\n%s", got, listed)
	}

	seeded := run(program.Execution{Seed: 1})
	if again, other := run(program.Execution{Seed: 1}), run(program.Execution{Seed: 2}); again != seeded || other == seeded {
		t.Errorf("seeds 1, 1 and 2 give\n%s\n%s\n%s", seeded, again, other)
	}
	if replayed := run(program.Execution{Draws: strings.Fields(seeded)}); replayed != seeded {
		t.Errorf("the values of a seeded run replay as\n%s\nwant\n%s", replayed, seeded)
	}

	for at, impossible := range map[int]string{0: "100", 7: "4294967296", 10: "256", 20: "1", 22: "NaN", 23: "-1", 28: "1267650600228229401496703205376"} {
		bad := slices.Clone(draws)
		bad[at] = impossible
		if _, err := p.Run(t.Context(), program.Execution{Draws: bad}); err == nil || !strings.Contains(err.Error(), `"`+impossible+`"`) {
			t.Errorf("%s as draw %d gives the error %v", impossible, at+1, err)
		}
	}
}
