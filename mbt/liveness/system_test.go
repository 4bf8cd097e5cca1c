package liveness_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/mbt/liveness"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

type arrow struct {
	from   int
	action string
	to     int
}

// An lts is a System given by its arrows. A run ends at a state that has none.
type lts struct {
	initial []int
	arrows  []arrow
}

// system reads arrows written as "0 a 1; 1 b 0", from state 0.
func system(text string) lts {
	s := lts{initial: []int{0}}
	for part := range strings.SplitSeq(text, ";") {
		var a arrow
		if _, err := fmt.Sscan(part, &a.from, &a.action, &a.to); err != nil {
			panic(err)
		}
		s.arrows = append(s.arrows, a)
	}
	return s
}

func (s lts) Initial(out *explorer.Successors) error {
	for _, state := range s.initial {
		out.Add([]byte{byte(state)}, 1, 1)
	}
	return nil
}

func (s lts) Expand(state []byte, out *explorer.Successors) error {
	ended := true
	for _, a := range s.arrows {
		if a.from == int(state[0]) {
			ended = false
			out.Action(a.action)
			out.Add([]byte{byte(a.to)}, 1, 1)
		}
	}
	if ended {
		out.Add(state, 1, 1)
	}
	return nil
}

type declared struct {
	lts
	names []string
}

func (d declared) Actions() []string { return d.names }

// door opens and shuts until it jams. Nobody ever oils it.
var door = declared{system("0 open 1; 1 shut 0; 1 jam 2; 2 push 2"), []string{"open", "shut", "jam", "push", "oil"}}

func hide(names ...string) liveness.Abstraction { return liveness.Abstraction{Hide: names} }

func explore(t *testing.T, s explorer.System, a liveness.Abstraction) *liveness.Behaviour {
	t.Helper()
	b, err := liveness.Explore(t.Context(), s, liveness.Options{Abstraction: a})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
