package mbt

import (
	"context"
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/spec"
)

const (
	// repeats is how often a finding is run again, to see how often it recurs.
	repeats = 20
	// maxReplays bounds the tests that shrink one finding.
	maxReplays = 5000
	// racePersistence multiplies those for several callers, since a race may seldom recur.
	racePersistence = 100
)

// A shrinker looks for a shorter and plainer test that breaks a finding's rule.
type shrinker struct {
	*run
	*Finding
	connection *connection
	deadline   time.Time
	replays    int
	tries      int // for each simpler test, before it is taken to pass
}

func (r *run) shrink(ctx context.Context, conn *connection, f *Finding) {
	start := time.Now()
	k := &shrinker{run: r, Finding: f, connection: conn, deadline: start.Add(r.ShrinkTime / 5)}
	k.repeat(ctx)
	k.deadline = start.Add(r.ShrinkTime * 4 / 5)
	changed := false
	for progress := true; progress && k.canContinue(ctx); {
		// Three times the expected number of tries miss a failure once in 20.
		k.tries = min(3*f.Repeats/max(f.Recurred, 1), 2*repeats*r.persistence())
		if f.Recurred == f.Repeats && r.Callers < 2 {
			k.tries = 1
		}
		progress = k.dropInputs(ctx)
		progress = k.serialise(ctx) || progress
		progress = k.simplifyValues(ctx) || progress
		if progress && f.Recurred < f.Repeats {
			k.repeat(ctx)
		}
		changed = changed || progress
	}
	k.deadline, k.replays = start.Add(r.ShrinkTime), 0
	if changed {
		k.repeat(ctx)
	}
}

func (k *shrinker) canContinue(ctx context.Context) bool {
	return ctx.Err() == nil && !k.connection.stuck && k.replays < maxReplays*k.persistence() && !k.passed(k.deadline)
}

func (k *shrinker) replay(ctx context.Context, steps []Step) *session {
	k.replays++
	return k.test(ctx, k.connection, k.repeater(steps, k.example.speculation == nil), false)
}

// repeater returns a driver that makes a test's inputs again.
func (r *run) repeater(steps []Step, sure bool) driver {
	if r.Callers > 1 {
		return &concurrentDriver{script: append([]Step{}, steps...)}
	}
	return &scriptDriver{steps: steps, sure: sure}
}

func (r *run) persistence() int {
	if r.Callers > 1 {
		return racePersistence
	}
	return 1
}

// repeat measures how often the finding's steps break its rule. A test without a verdict is no repeat.
func (k *shrinker) repeat(ctx context.Context) {
	k.Recurred, k.Repeats = 0, 0
	const enough = 5 // recurrences
	for try := 0; (try < repeats || try < repeats*k.persistence() && k.Recurred < enough) && k.canContinue(ctx); try++ {
		if s := k.replay(ctx, k.Steps); s.broke(k.Rule) != nil {
			k.Recurred, k.Repeats = k.Recurred+1, k.Repeats+1
		} else if s.noVerdict == nil && !s.cut {
			k.Repeats++
		}
	}
}

// adopt makes a test the finding's, if it breaks the rule and what ran is better.
func (k *shrinker) adopt(ctx context.Context, steps []Step, better func(ran []Step) bool) bool {
	for try := 0; try < k.tries && k.canContinue(ctx); try++ {
		if v := k.replay(ctx, steps).broke(k.Rule); v != nil && k.asCertain(v) && better(v.steps) {
			k.show(v)
			return true
		}
	}
	return false
}

// asCertain reports whether a violation is as certain as the finding, which has been judged.
func (k *shrinker) asCertain(v *violation) bool {
	return !v.suspect() || v.speculation.likely && v.place == k.example.place
}

func inputsOf(steps []Step) (places []int) {
	for i, step := range steps {
		if step.Kind == Input {
			places = append(places, i)
		}
	}
	return places
}

// dropInputs leaves out ever shorter stretches of inputs, with their replies.
func (k *shrinker) dropInputs(ctx context.Context) (progress bool) {
	for size := len(inputsOf(k.Steps)); size > 0; size = min(size-1, max(size*2/3, 4)) {
		stride := max(1, size/2)
		for first := 0; k.canContinue(ctx); {
			steps := k.Steps
			places := append(inputsOf(steps), len(steps))
			if first+size >= len(places) {
				break
			}
			shorter := slices.Concat(steps[:places[first]], steps[places[first+size]:])
			if k.adopt(ctx, shorter, func(ran []Step) bool { return k.isShorter(ran, steps) }) {
				progress = true
			} else {
				first += stride
			}
		}
	}
	return progress
}

// isShorter counts waits last, since time that passed while the tester listened may have become a wait.
func (k *shrinker) isShorter(steps, than []Step) bool {
	size := func(steps []Step) []int {
		inputs := inputsOf(steps)
		all := len(inputs)
		return []int{len(slices.DeleteFunc(inputs, func(i int) bool { return k.IsWait(steps[i].Event) })), all}
	}
	return slices.Compare(size(steps), size(than)) < 0
}

// serialise makes calls before the callers start, where the failure does not need them to overlap.
func (k *shrinker) serialise(ctx context.Context) (progress bool) {
	overlapping := func(steps []Step) (count int) {
		for _, i := range inputsOf(steps) {
			count += min(steps[i].Caller, 1)
		}
		return count
	}
	for caller := 1; caller <= k.Callers; {
		steps := slices.Clone(k.Steps)
		first := slices.IndexFunc(steps, func(step Step) bool { return step.Kind == Input && step.Caller == caller })
		if first >= 0 {
			step := steps[first]
			step.Caller = 0
			steps = append(slices.Delete(steps, first, first+1), step)
		}
		if first >= 0 && k.adopt(ctx, steps, func(ran []Step) bool { return overlapping(ran) < overlapping(k.Steps) }) {
			progress = true
		} else {
			caller++
		}
	}
	return progress
}

// simplifyValues gives parameters of inputs the first of their values: first wherever a
// value occurs, since steps may have to agree, and then one step at a time.
func (k *shrinker) simplifyValues(ctx context.Context) (progress bool) {
	for place := 0; place < len(k.Steps); place++ {
		for param := 0; place < len(k.Steps) && param < len(k.Steps[place].Params); param++ {
			steps := k.Steps
			arg := steps[place].Params[param]
			if plain, ok := k.plainest(steps[place], arg.Name); !ok || plain == arg.Value {
				continue
			}
			better := func(ran []Step) bool {
				return len(inputsOf(ran)) <= len(inputsOf(steps)) && k.complexity(ran) < k.complexity(steps)
			}
			everywhere, here := k.simplified(steps, arg, len(steps)), slices.Concat(steps[:place], k.simplified(steps[place:], arg, 1))
			if k.complexity(everywhere) < k.complexity(here) && k.adopt(ctx, everywhere, better) || k.adopt(ctx, here, better) {
				progress = true
			}
		}
	}
	return progress
}

// plainest returns the first value of an input's parameter, if it has fixed ones.
func (k *shrinker) plainest(step Step, param string) (Value, bool) {
	for _, a := range k.Actions {
		if i := a.ParamIndex(param); a.Name == step.Action && a.Kind == Input && i >= 0 && a.Params[i].Domain == spec.FixedDomain {
			return a.Params[i].Values[0], true
		}
	}
	return Value{}, false
}

// simplified replaces arg in the first steps.
func (k *shrinker) simplified(steps []Step, arg Arg, count int) []Step {
	steps = slices.Clone(steps)
	for i, step := range steps[:count] {
		if plain, ok := k.plainest(step, arg.Name); ok && slices.Contains(step.Params, arg) {
			steps[i].Params = slices.Clone(step.Params)
			steps[i].Params[slices.Index(step.Params, arg)].Value = plain
		}
	}
	return steps
}

// complexity counts the parameters that could be plainer.
func (k *shrinker) complexity(steps []Step) (count int) {
	for _, step := range steps {
		for _, arg := range step.Params {
			if plain, ok := k.plainest(step, arg.Name); ok && plain != arg.Value {
				count++
			}
		}
	}
	return count
}
