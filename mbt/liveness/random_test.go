package liveness_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/odds/odds/mbt/liveness"
)

var randomActions = []string{"a", "b", "c(n=1)", "c(n=2)"}

// drawCase draws a system and an abstraction, and explores them. Past maxArrows it
// stops making the system harder, since the oracle walks every cycle.
func drawCase(t *rapid.T, maxArrows int) (*liveness.Behaviour, *oracle) {
	states := sink - rapid.IntRange(0, sink-1).Draw(t, "fewer")
	state := rapid.IntRange(0, states-1)
	s := lts{initial: rapid.SliceOfN(state, 1, 2).Draw(t, "initial")}
	// There is no way back from the trap, without which nearly everything holds.
	trap := max(0, states-rapid.SampledFrom([]int{1, 2, sink}).Draw(t, "trapped"))
	for from := range states {
		floor := 0
		if from >= trap {
			floor = trap
		}
		for range rapid.SampledFrom([]int{2, 2, 1, 3, 0}).Draw(t, "degree") {
			to := floor + (from-floor+1+state.Draw(t, "to"))%(states-floor)
			s.arrows = append(s.arrows, arrow{from, randomActions[(from+rapid.IntRange(0, 3).Draw(t, "action"))%4], to})
		}
	}
	a := liveness.Abstraction{Rename: map[string]string{}}
	if rapid.Bool().Draw(t, "trapdoor") {
		// A hidden way into the trap, and a state outside that may pass for it.
		s.initial[0], s.arrows, a.Hide = 0, append(s.arrows, arrow{0, "t", trap}), []string{"t"}
		for _, inside := range s.arrows {
			if twin := (arrow{0, inside.action, 0}); inside.from >= trap && !slices.Contains(s.arrows, twin) && len(s.arrows) < maxArrows {
				s.arrows = append(s.arrows, twin)
			}
		}
	}
	for _, name := range []string{"a", "b", "c"} {
		switch fate := rapid.SampledFrom([]string{"keep", "hide", "keep", "a", "b"}).Draw(t, "fate"); fate {
		case "hide":
			a.Hide = append(a.Hide, name)
		case "a", "b":
			a.Rename[name] = fate
		}
	}
	b, err := liveness.Explore(t.Context(), declared{s, []string{"a", "b", "c", "t"}}, liveness.Options{Abstraction: a})
	if err != nil {
		t.Fatal(err)
	}
	return b, newOracle(s, a)
}

func drawFormula(t *rapid.T, o *oracle) formula {
	var f formula
	for range 2 {
		f = append(f, term{op: rapid.SampledFrom(append(o.image("a", "b", "c"), "true", "false")).Draw(t, "atom")})
	}
	operator := rapid.SampledFrom([]string{"F", "G", "X", "U", "!", "&", "|", "R", "W", "=>", "<=>"})
	for range 7 - rapid.IntRange(0, 6).Draw(t, "smaller") {
		left, right := len(f)-1, len(f)-1-rapid.IntRange(1, len(f)-1).Draw(t, "back")
		if rapid.IntRange(0, 2).Draw(t, "swap") == 2 {
			left, right = right, left
		}
		f = append(f, term{operator.Draw(t, "operator"), left, right})
	}
	return f
}

// extends reports whether some run from at satisfies f when an abstract word comes first.
func extends(f formula, futures *[32]map[truths]bool, word []string, at masks) bool {
	for m, set := range futures {
		for v := range set {
			if at>>m&1 == 1 && f.of(f.before(word, v)) {
				return true
			}
		}
	}
	return false
}

// needSome fails a test whose random cases miss a kind, which would make it vacuous.
func needSome(t *testing.T, seen map[string]int, kinds ...string) {
	t.Log(seen)
	for _, kind := range kinds {
		if seen[kind] < 5 && !t.Failed() {
			t.Errorf("only %d cases of %q", seen[kind], kind)
		}
	}
}

func TestVerdictsMatchTheOracle(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		b, o := drawCase(t, 7)
		f := drawFormula(t, o)
		r, err := b.Check(t.Context(), f.text(len(f)-1))
		if err != nil {
			t.Fatal(err)
		}
		all := slices.Collect(maps.Keys(o.futures(f, true)[o.start]))
		if broken := slices.ContainsFunc(all, func(v truths) bool { return !f.of(v) }); broken == r.OnEveryRun {
			t.Fatalf("wrong on every run: %v", r)
		}
		if !r.OnEveryRun && (!o.isRun(r.Stem, r.Loop) || f.of(f.before(r.Stem, f.forever(r.Loop)))) {
			t.Fatalf("the lasso is no counterexample: %v", r)
		}

		futures, longest := o.futures(f, false), 4
		if !r.WithinFairness {
			if at := o.after(1<<o.start, r.Prefix...); at == 0 || extends(f, &futures, r.Prefix, at) {
				t.Fatalf("the prefix is no counterexample: %v", r)
			}
			longest = len(r.Prefix) - 1
		}
		var abstractWords func(word []string, at masks)
		abstractWords = func(word []string, at masks) {
			if at == 0 || len(word) > longest {
				return
			}
			if !extends(f, &futures, word, at) {
				t.Fatalf("%v cannot be extended: %v", word, r)
			}
			for _, action := range o.abstract {
				abstractWords(append(word, action), o.after(at, action))
			}
		}
		abstractWords(nil, o.after(1<<o.start))

		var concreteWords func(word []string, at mask)
		concreteWords = func(word []string, at mask) {
			if at == 0 || len(word) > longest {
				return
			}
			if !extends(f, &futures, o.image(word...), 1<<at) {
				t.Fatalf("the verdict does not carry over to %v: %v", word, r)
			}
			for _, action := range o.concrete {
				concreteWords(append(word, action), o.step(at, action))
			}
		}
		switch {
		case r.OnEveryRun:
			seen["every run"]++
		case r.WithinFairness:
			seen["only within fairness"]++
		case len(r.Prefix) > 1:
			seen["long prefix"]++
		}
		if r.WithinFairness && r.CarriesOver {
			concreteWords(nil, o.start)
		}
	})
	needSome(t, seen, "every run", "only within fairness", "long prefix")
}

func TestClosureMatchesTheOracle(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		b, o := drawCase(t, 16)
		w, closed := b.Closed()
		if closed != o.closed() {
			t.Fatalf("got closed = %v, with %v", closed, w)
		}
		if closed {
			seen["closed"]++
			return
		}
		seen["not closed"]++
		actual, apparent := o.start, o.after(1<<o.start, o.image(w.Prefix...)...)
		for _, action := range w.Prefix {
			actual = o.step(actual, action)
		}
		if actual == 0 || o.converges(actual, apparent) || o.after(1<<actual, w.Spurious...) != 0 || o.after(apparent, w.Spurious...) == 0 {
			t.Fatalf("%v is no witness", w)
		}
	})
	needSome(t, seen, "closed", "not closed")
}

func TestMonitorMatchesTheOracle(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		b, o := drawCase(t, 7)
		f := drawFormula(t, o)
		futures := o.futures(f, false)
		m, err := b.Monitor(t.Context(), f.text(len(f)-1))
		if (err == nil) != extends(f, &futures, nil, 1<<o.start) {
			t.Fatalf("got error %v", err)
		}
		if err != nil {
			return
		}
		// An action with no parameters, or with some that never happen, matches any
		// of its name, which the oracle does not imitate.
		actions := slices.DeleteFunc(slices.Clone(o.concrete), func(action string) bool {
			return action == liveness.Dummy || o.abstraction.Rename["c"] != "" && action[0] != 'c' || action[0] == 'c' && !happens(o, action)
		})
		var traces func(trace []string, at masks)
		traces = func(trace []string, at masks) {
			m.Reset()
			var err error
			for _, action := range trace {
				err = m.Observe(action)
			}
			var v *liveness.Violation
			switch good := extends(f, &futures, o.image(trace...), at); {
			case good != (err == nil):
				t.Fatalf("after %v got %v", trace, err)
			case good:
				for _, action := range actions {
					if len(trace) < 4 {
						traces(append(trace, action), o.after(at, o.image(action)...))
					}
				}
			case !errors.As(err, &v) || v.Step != len(trace) || v.Allowed != (at != 0):
				t.Fatalf("after %v got %#v", trace, err)
			case v.Allowed:
				seen["doomed"]++
			default:
				seen["outside"]++
			}
		}
		traces(nil, o.after(1<<o.start))
	})
	needSome(t, seen, "doomed", "outside")
}

func happens(o *oracle, action string) bool {
	reached := o.start
	for range sink {
		for _, other := range o.concrete {
			reached |= o.step(reached, other)
		}
	}
	return o.step(reached, action) != 0
}
