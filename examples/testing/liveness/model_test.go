package liveness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/liveness"
)

const property = "G F result"

func explore(m *mbt.Model[State], hidden ...string) *liveness.Behaviour {
	system, err := m.System(0)
	if err != nil {
		panic(err)
	}
	b, err := liveness.Explore(context.Background(), system, liveness.Options{Abstraction: liveness.Abstraction{Hide: hidden}})
	if err != nil {
		panic(err)
	}
	return b
}

func check(b *liveness.Behaviour) *liveness.Result {
	r, err := b.Check(context.Background(), property)
	if err != nil {
		panic(err)
	}
	return r
}

func ExampleModel() {
	b := explore(Model())
	fmt.Println(b.States(), "states")
	fmt.Println(check(b))
	// Output:
	// 8 states
	// G F result
	//   fails on some runs, such as [request] and then [lock, free] for ever
	//   holds within fairness
}

func ExampleFaultyModel() {
	fmt.Println(check(explore(FaultyModel())))
	// Output:
	// G F result
	//   fails on some runs, such as [request, no, reject] for ever
	//   fails within fairness: no run that begins [lock] satisfies it
}

func TestEveryWayToHide(t *testing.T) {
	closedOnSound, closedOnFaulty := 0, 0
	for subset := range 32 {
		var hidden []string
		for i, name := range []string{"request", "yes", "no", "lock", "free"} {
			if subset>>i&1 == 1 {
				hidden = append(hidden, name)
			}
		}
		sound, faulty := explore(Model(), hidden...), explore(FaultyModel(), hidden...)
		if _, closed := sound.Closed(); closed {
			closedOnSound++
		}
		if r := check(sound); r.OnEveryRun || !r.WithinFairness || !r.CarriesOver {
			t.Errorf("hiding %v in the server: %v", hidden, r)
		}

		witness, closed := faulty.Closed()
		r := check(faulty)
		switch {
		case closed == slices.Contains(hidden, "lock"):
			t.Errorf("hiding %v in the faulty server: closed is %v", hidden, closed)
		case closed:
			if closedOnFaulty++; !slices.Equal(r.Prefix, []string{"lock"}) || !r.CarriesOver {
				t.Errorf("hiding %v in the faulty server: %v", hidden, r)
			}
		// With lock hidden, a locked server looks like one that has had whims.
		case !slices.Equal(witness.Prefix, []string{"lock"}) || !r.WithinFairness || r.CarriesOver || !strings.Contains(r.String(), "does not carry over"):
			t.Errorf("hiding %v in the faulty server, with the witness %v: %v", hidden, witness, r)
		}
	}
	if closedOnSound != 32 || closedOnFaulty != 16 {
		t.Errorf("%d and %d abstractions are closed, want 32 and 16", closedOnSound, closedOnFaulty)
	}
}
