package mbt

import (
	"context"
	"slices"
	"time"

	"github.com/odds/odds/mbt/internal/event"
	"github.com/odds/odds/mbt/internal/spec"
)

// A scriptDriver drives a test through a list of inputs. Any other step of the list only says
// when to listen, and which value an ID stands for.
type scriptDriver struct {
	steps   []Step
	then    *steeringDriver // takes over at the end; may be nil
	sure    bool            // it leaves out speculative inputs
	ended   bool
	skipped []Step        // inputs that the model did not enable when their turn came
	values  map[int]Value // for the IDs of the list, where replies have shown them
	waited  int
}

func (d *scriptDriver) step(ctx context.Context, s *session) bool {
	for ; len(d.steps) > 0; d.steps, d.waited = d.steps[1:], 0 {
		step := d.steps[0]
		if step.Kind == Hidden && s.IsWait(step.Event) && !s.mustListen() { // shrinking has left nothing to listen for
			step.Kind = Input
		}
		if step.Kind != Input {
			if step.Kind == Hidden || !s.mayOutput() || step.Action == Silence && s.justSilent() {
				continue
			}
			d.steps = d.steps[1:]
			s.listen(ctx)
			d.bind(step.Event, s.reply)
			return true
		}
		before := s.elapsed
		if input, ok := d.concrete(s, step.Event); ok && (step.Early || !s.mustListen()) && s.offer(ctx, input, d.speculationPolicy()) {
			d.sent(s, s.elapsed-before)
			return true
		}
		if (s.mustListen() || s.mayOutput() && !s.justSilent()) && d.waited <= maxStreak {
			d.waited++
			s.listen(ctx)
			return true
		}
		d.skipped = append(d.skipped, step)
	}
	if d.then == nil {
		return s.run.Continue && len(s.steps) < s.run.Length && forcedStep(ctx, s)
	}
	if !d.ended {
		d.ended, d.then.start = true, len(s.steps)
	}
	return d.then.step(ctx, s)
}

// sent drops the first step, but for the rest of a wait that a timer or an output has ended.
func (d *scriptDriver) sent(s *session, passed time.Duration) {
	step := d.steps[0]
	d.steps = d.steps[1:]
	if passed > 0 {
		d.waited = 0
	}
	if !s.IsWait(step.Event) || spec.WaitOf(step.Event) <= passed || d.waited > maxStreak {
		d.waited = 0
		return
	}
	step.Event = spec.WaitEvent(spec.WaitOf(step.Event) - passed)
	d.steps = slices.Concat([]Step{step}, d.steps)
	d.waited++
}

func (d *scriptDriver) speculationPolicy() speculationPolicy {
	if d.sure {
		return neverSpeculate
	}
	return alwaysSpeculate
}

// bind keeps an ID's meaning when shrinking has removed steps, and so changed its number.
func (d *scriptDriver) bind(listed, reply Event) {
	for _, arg := range listed.Params {
		id, isID := event.IDOf(arg.Value)
		if value, ok := reply.Value(arg.Name); ok && isID && listed.Action == reply.Action {
			if d.values == nil {
				d.values = map[int]Value{}
			}
			d.values[id] = value
		}
	}
}

func (d *scriptDriver) concrete(s *session, input Event) (Event, bool) {
	input.Params = slices.Clone(input.Params)
	for i, arg := range input.Params {
		id, isID := event.IDOf(arg.Value)
		if value, ok := d.values[id]; ok && isID {
			input.Params[i].Value = value
		}
	}
	concrete, ok := s.primary().concrete(input)
	for i := 0; !ok && i < len(s.candidates); i++ {
		concrete, ok = s.candidates[i].concrete(input)
	}
	return concrete, ok
}

// forcedStep makes the next step if the tester has no choice about it.
func forcedStep(ctx context.Context, s *session) bool {
	if s.mustListen() {
		s.listen(ctx)
		return true
	}
	primary := s.primary()
	inputs := slices.DeleteFunc(slices.Clone(primary.node.edges), func(e *edge) bool { return e.Action.Kind != Input })
	return len(inputs) == 1 && s.offerEdge(ctx, primary, inputs[0], neverSpeculate)
}
