package golang_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

func mustLoad(t *testing.T, config program.Config) *golang.Program {
	t.Helper()
	p, err := golang.Load(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestCuttingTheWorldOff(t *testing.T) {
	t.Parallel()
	const flaky = "send=func(string) error { if rand.IntN(10) == 0 { return io.EOF }; return nil }"
	for _, c := range []struct {
		name            string
		config          program.Config
		want            map[string]string
		assumed, refuse string
	}{
		{name: "no stub", config: program.Config{Call: "Fetch(3)"}, refuse: "service.go os.Remove --stub"},
		{
			name: "function", config: program.Config{Call: "Fetch(3)", Stubs: []string{flaky}},
			want: map[string]string{"true": "999/1000", "false": "1/1000"}, assumed: "service.go stub send",
		},
		{
			name: "standard function", config: program.Config{Call: "Fetch(1)", Stubs: []string{"os.Remove=nil"}},
			want: map[string]string{"true": "1"}, assumed: "stub os.Remove",
		},
		{
			name: "method", config: program.Config{Call: "Sizes()", Stubs: []string{"(*Client).Size=c.base+len(key)"}},
			want: map[string]string{"113": "1"}, assumed: "stub Size",
		},
		{
			name: "generic", config: program.Config{Call: "Stored()", Stubs: []string{"stored=fallback"}},
			want: map[string]string{"7": "1"}, assumed: "stub stored",
		},
		{
			name: "skip", config: program.Config{Call: "Pick()", Skip: []string{"metrics"}},
			want: map[string]string{"5": "1/2", "6": "1/2"}, assumed: "world/metrics skipped",
		},
		{
			name: "initialiser that does not matter", config: program.Config{Call: "Unrelated()"},
			want: map[string]string{"0": "1/2", "1": "1/2"}, assumed: "metrics.go service.go initialiser skipped",
		},
		{name: "initialiser that matters", config: program.Config{Call: "Counted()"}, refuse: "service.picks metrics.Default os.ReadFile world/metrics;"},
		{name: "defaults", config: program.Config{Call: "Mode()"}, want: map[string]string{"//stable": "1"}},
		{
			name: "environment and tags", config: program.Config{Call: "Mode()", Env: []string{"MODE=a=b"}, Tags: []string{"canary"}},
			want: map[string]string{"a=b//canary": "1"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.config.Target = "testdata/world/service"
			s, err := solve(t, mustLoad(t, c.config), target.View{ListResults: true})
			if c.refuse != "" || err != nil {
				if c.refuse == "" || err == nil || !hasAll(err.Error(), strings.Fields(c.refuse)) {
					t.Fatalf("refusal is %v, want one with %q", err, c.refuse)
				}
				return
			}
			if got := s.outcomes(t); !maps.Equal(got, c.want) {
				t.Errorf("outcomes are %v, want %v", got, c.want)
			}
			if assumed := strings.Join(s.system.Assumptions(), "\n"); !hasAll(assumed, strings.Fields(c.assumed)) {
				t.Errorf("assumptions are %q, want %q", assumed, c.assumed)
			}
		})
	}
}

func TestSkippingAnInitialiserAfterADraw(t *testing.T) {
	t.Parallel()
	config := program.Config{Target: "testdata/world/branching", Call: "Copied()"}
	s, err := solve(t, mustLoad(t, config), target.View{ListResults: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := s.outcomes(t); !maps.Equal(got, map[string]string{"2": "1/2", "12": "1/2"}) {
		t.Errorf("what was read before the skipped initialiser gives %v", got)
	}
	config.Call = "Sides()"
	_, err = solve(t, mustLoad(t, config), target.View{ListResults: true})
	if err == nil || !strings.Contains(err.Error(), "sides has no value") {
		t.Errorf("what the skipped initialiser sets gives the error %v", err)
	}
}

// 0.1 × 10 rounds to 1, and exceeds it by 2^-54, or by 2^-26 in a float32. The sums for arm64
// follow from the instructions that gc picks. Under GOAMD64=v3 they are refused.
func TestFusedMultiplyAdd(t *testing.T) {
	for target, want := range map[[2]string]string{
		{"amd64", "v1"}: "0 0 0 0 0 0 0 0",
		{"amd64", "v3"}: "",
		{"arm64", "v1"}: "E E E 0 E 0 E e",
	} {
		t.Setenv("GOARCH", target[0])
		t.Setenv("GOAMD64", target[1])
		want = strings.NewReplacer("E", fmt.Sprint(0x1p-54), "e", fmt.Sprint(float32(0x1p-26))).Replace(want)
		p := mustLoad(t, program.Config{Target: "testdata/world/fusion", Call: "Sums()"})
		ending, err := p.Run(t.Context(), program.Execution{Draws: []string{}})
		if want == "" && err != nil && hasAll(err.Error(), []string{"fusion.go:", "GOAMD64=v1"}) {
			continue
		}
		if err != nil || ending.Outcome != want {
			t.Errorf("on %v the sums are %s (%v), want %s", target, ending.Outcome, err, want)
		}
	}
}
