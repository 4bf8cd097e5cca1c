package odds_test

import (
	"strings"
	"testing"

	"github.com/odds/odds"
	"github.com/odds/odds/program"
)

func TestInAFunctionThatIsModelled(t *testing.T) {
	t.Parallel()
	for _, function := range []string{"rand.IntN", "math.Sqrt"} {
		config := program.Config{Target: alike, Call: "rand.IntN(2) == 0 || math.Sqrt(4) == 2", Labels: specs("inside=in " + function)}
		got := check(t, loadConfig(t, config), odds.Options{Properties: []string{`P=? [ (F "inside") & (F G !"inside") ]`}, Exact: true}).Results[0].Exact
		if want := map[string]string{"rand.IntN": "1", "math.Sqrt": "1/2"}[function]; got.RatString() != want {
			t.Errorf("a run is in %s with probability %v, want %s", function, got, want)
		}
	}
}

func TestCallsInsideAGenerator(t *testing.T) {
	t.Parallel()
	calls := func(call, function string) (*odds.Report, error) {
		config := program.Config{Target: alike, Call: call, Rewards: specs("calls=call " + function)}
		return loadConfig(t, config).Check(t.Context(), odds.Options{Properties: []string{`R=? [ C ]`}, Exact: true})
	}
	if got := must(calls("rand.IntN(6) + rand.IntN(6)", "(*rand.Rand).IntN")).Results[0].Exact; got.RatString() != "2" {
		t.Errorf("two calls of the function make %v of the method", got)
	}
	const source, generator = "(*rand.PCG).Uint64", "rand.New(rand.NewPCG(rand.Uint64(), 1))"
	if _, err := calls(generator+".IntN(6)", source); err == nil || !strings.Contains(err.Error(), "how often it calls its source") {
		t.Errorf("counting the calls of a source gives the error %v", err)
	}
}
