package prism_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/prism"
)

// Each kind of finding first comes late, and then on every diagonal.
const eventful = `dtmc
module m
  x : [0..400]; y : [0..400];
  [] x+y<60 -> 0.5:(x'=x+1) + 0.5:(y'=y+1);
  [] x+y>=60 & x+y<80 -> 0.5:(x'=x+1) + 0.499999:(y'=y+1);
  [] x+y>=80 & x+y<100 -> pow(2,-0.5):(x'=x+1) + 1-pow(1+min(x+1,1),-0.5):(y'=y+1);
  [] x+y>=100 & x+y<130 & x!=y -> 1/(x+2):(x'=x+1) + 1-1/(x+2):(y'=y+1);
  [] x+y=130 -> (x'=x+LAST);
endmodule
rewards "r" [] x<y : x; endrewards`

func TestForksLeaveTheSameNotes(t *testing.T) {
	model, err := prism.Parse("m.pm", []byte(eventful+"\nconst int LAST;"))
	if err != nil {
		t.Fatal(err)
	}
	run := func(last string, maxStates, workers int) (said []string) {
		system, err := model.System(prism.Options{Constants: map[string]string{"LAST": last}, Rewards: []string{"r"}})
		if err != nil {
			t.Fatal(err)
		}
		graph, err := explorer.Explore(t.Context(), &hurried{System: system}, explorer.Options{Workers: workers, MaxStates: maxStates})
		if err != nil {
			return []string{err.Error()}
		}
		for state := range graph.Len() {
			bytes, _ := graph.State(state)
			for edge := range graph.Edges(state) {
				said = append(said, fmt.Sprint(string(bytes), edge.Target, edge.Probability.Num().Bits(), edge.Probability.Denom().Bits(), len(edge.Rewards)))
			}
		}
		return slices.Concat(said, system.Notes(), system.Assumptions())
	}
	// The first limits fall just short of the note and of the deadlock.
	for _, c := range []struct {
		last      string
		maxStates int
	}{{"0", 61*62/2 - 5}, {"0", 101*102/2 - 5}, {"0", 0}, {"400", 0}} {
		if want, got := run(c.last, c.maxStates, 0), run(c.last, c.maxStates, 3); !slices.Equal(got, want) {
			t.Errorf("%v: with forks it ends with %q, and without with %q", c, got[len(got)-1], want[len(want)-1])
		}
	}
}

// A hurried system spends the explorer's warm-up in its first expansion.
type hurried struct {
	*prism.System
	warm bool
}

func (h *hurried) Expand(state []byte, out *explorer.Successors) error {
	if !h.warm {
		h.warm = true
		time.Sleep(25 * time.Millisecond)
	}
	return h.System.Expand(state, out)
}
