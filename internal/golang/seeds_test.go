package golang_test

import (
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/odds/odds/internal/golang/testdata/world/seeds"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

func TestFixedSeedsRunAsInGo(t *testing.T) {
	t.Parallel()
	config := program.Config{Target: "testdata/world/seeds", Call: "Streams()"}
	ending, err := mustLoad(t, config).Run(t.Context(), program.Execution{Draws: []string{}})
	if want := seeds.Streams(); err != nil || ending.Outcome != want {
		t.Errorf("the generators give\n%s(%v), but Go's give\n%s", ending.Outcome, err, want)
	}
}

func TestRulesForSeedsAndTheClock(t *testing.T) {
	t.Parallel()
	die, start := strconv.Itoa(seeds.Die(7)), time.Date(2031, time.March, 4, 5, 6, 7, 8, time.UTC)
	coin := map[string]string{"0": "1/2", "1": "1/2"}
	berlin := []string{"TZ=Europe/Berlin"}
	certain := func(outcome string) map[string]string { return map[string]string{outcome: "1"} }
	for _, c := range []struct {
		config program.Config
		want   map[string]string
		noted  bool
	}{
		{program.Config{Call: "Die(7)"}, certain(die), true},
		{program.Config{Call: "Die(7)", RealSeeds: true}, certain(die), false},
		{program.Config{Call: "Die(7)%2", IdealSeeds: true}, coin, false},
		{program.Config{Call: "Die(7) == Die(7)", IdealSeeds: true}, certain("true"), false},
		{program.Config{Call: "Die(7)%2 ^ Die(8)%2", IdealSeeds: true}, coin, false},
		{program.Config{Call: "Die(time.Now().UnixNano())%2", Clock: start}, coin, false},
		{program.Config{Call: "time.Now().UTC().Format(time.RFC3339Nano)", Clock: start}, certain(start.Format(time.RFC3339Nano)), false},
		{program.Config{Call: "time.Unix(1909094400, 0).Hour()", Env: berlin}, certain("2"), false},
		{program.Config{Call: "len(time.Now().Format(time.RFC3339))", Env: berlin}, certain("25"), false},
		{program.Config{Call: "Global(7)", Env: []string{"GODEBUG=randseednop=0"}}, certain(die), true},
		{program.Config{Call: "Global(time.Now().Unix())%2", Env: []string{"GODEBUG=randseednop=0"}}, coin, false},
		{program.Config{Call: "Global(7)", Env: []string{"GODEBUG=randautoseed=0"}}, certain(strconv.Itoa(seeds.Die(1))), false},
	} {
		c.config.Target = "testdata/world/seeds"
		s, err := solve(t, mustLoad(t, c.config), target.View{})
		if err != nil {
			t.Fatalf("%+v: %v", c.config, err)
		}
		noted := strings.Contains(strings.Join(s.system.Notes(), "\n"), "--real-seeds=false")
		if got := s.outcomes(t); !maps.Equal(got, c.want) || noted != c.noted {
			t.Errorf("%+v: got %v, with a note %v; want %v, %v", c.config, got, noted, c.want, c.noted)
		}
	}
}

// The run starts again more than once, and must print as if it had not.
func TestAReplayFollowsSeeds(t *testing.T) {
	t.Parallel()
	p := mustLoad(t, program.Config{Target: "testdata/world/seeds", Call: "Twins()"})
	var output strings.Builder
	ending, err := p.Run(t.Context(), program.Execution{Draws: []string{"12345", "4"}, Stdout: &output})
	if want := "seed 12345\n4\n4\n"; err != nil || output.String() != want {
		t.Errorf("the run prints %q and gives %v, %v; want %q", &output, ending, err, want)
	}
}
