package golang

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/machine"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// The exit status of a Go program that panics or deadlocks, and of a run that leaks.
const crashStatus, leakStatus = 2, 1

// Run runs the program once. It has no limit on steps unless Config gave one.
// Like Go, it reports a panic or a deadlock on the program's standard error.
func (p *Program) Run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	stdout, stderr := &onceWriter{to: cmp.Or(execution.Stdout, io.Discard)}, &onceWriter{to: cmp.Or(execution.Stderr, io.Discard)}
	execution.Stdout, execution.Stderr = stdout, stderr
	return target.Restarting(func() (program.Ending, error) {
		stdout.at, stderr.at = 0, 0
		return p.run(ctx, execution)
	})
}

// A onceWriter passes on only what is new, when a run prints its output again from the start.
type onceWriter struct {
	to          io.Writer
	at, written int
}

func (w *onceWriter) Write(p []byte) (int, error) {
	repeated := min(len(p), w.written-w.at)
	n, err := w.to.Write(p[repeated:])
	w.at += repeated + n
	w.written += n
	return repeated + n, err
}

func (p *Program) run(ctx context.Context, execution program.Execution) (program.Ending, error) {
	p, err := p.current(ctx)
	if err != nil {
		return program.Ending{}, err
	}
	rules := singleRun(p.machineOptions(), execution.Draws != nil)
	rules.Limits.Steps = cmp.Or(p.config.Limits.Steps, math.MaxInt64/2)
	order, known := mapOrders[mapOrderOf(execution)]
	if !known {
		return program.Ending{}, fmt.Errorf("unknown map order %q", execution.MapOrder)
	}
	rules.MapOrder, rules.Leaks, rules.IgnoresRaces = order, execution.Leaks, execution.IgnoreRaces
	rules.Stdout, rules.Stderr = execution.Stdout, execution.Stderr
	image := machine.NewImage(p.source, rules)
	image.Bind(p.bindings)
	m := machine.New(image)
	m.Stopped = func() bool { return ctx.Err() != nil }
	script := &scriptedDraws{values: execution.Draws}
	script.endless = func() bool {
		_, endless := p.DrawsForEver(ctx, program.Execution{Draws: execution.Draws, MapOrder: mapOrderOf(execution)})
		return endless
	}
	m.Sampler, m.OpensRange = script, script.opensRange
	if execution.Draws == nil {
		m.OpensRange, m.Slices = func() bool { return true }, true
	}
	if execution.Draws == nil || execution.ThenSeed {
		m.Sampler = scriptThenSeed{script: script, seeded: newSeededDraws(execution.Seed)}
	}
	var ending program.Ending
	loops := slices.Contains(execution.Draws, program.Loop)
	if loops {
		var err error
		if ending.Blocked, err = p.checkLoop(ctx, execution); err != nil {
			return program.Ending{}, err
		}
		script.values = slices.DeleteFunc(slices.Clone(script.values), func(value string) bool { return value == program.Loop })
		m.Sampler = scriptThenSeed{script: script, holds: true}
	}
	m.Start()
	stop, returned := runAndLinger(m)
	switch {
	case stop == machine.Refused && (returned == nil || !m.Refusal.Costly):
		return program.Ending{}, m.Refusal
	case stop == machine.Interrupted:
		return program.Ending{}, ctx.Err()
	}
	if script.used < len(script.values) {
		err := fmt.Errorf("--draws lists %d values, but the program made only %d draws", len(script.values), script.used)
		if where := image.FixedSeed(); where != "" {
			err = fmt.Errorf("%w; the generator at %s has a fixed seed, and makes draws only with --real-seeds=false", err, where)
		}
		return program.Ending{}, err
	}
	end := m.Ending
	switch {
	case stop == machine.Ended && (end.Kind == machine.Deadlocked || end.Kind == machine.Leaked):
		for _, at := range m.Blocked() {
			ending.Blocked = append(ending.Blocked, program.Blocked{Goroutine: at.ID, Where: p.source.Where(at.Pos)})
		}
	case stop == machine.Ended:
	case returned != nil:
		end = *returned
	default:
		end = machine.Ending{Kind: machine.NeverReturns}
	}
	plain, detail := outcome.Key(end.Outcome).Texts()
	ending.Outcome, ending.Status, ending.Where, ending.Assumptions = plain, end.Status, end.Where, image.Assumptions()
	if execution.Detail {
		ending.Outcome = detail
	}
	var report strings.Builder
	switch {
	case end.Kind == machine.Panicked:
		ending.Status = crashStatus
		report.WriteString(plain + "\n\t" + end.Where + "\n")
	case end.Kind == machine.Deadlocked:
		ending.Outcome, ending.Status = program.NeverReturns, crashStatus
		report.WriteString("the program is blocked for ever\n")
	case end.Kind == machine.NeverReturns && loops:
		ending.Outcome, ending.Status = program.NeverReturns, crashStatus
		report.WriteString("the program is back in the state that it had at " + program.Loop + ", so the same values can repeat for ever\n")
	case end.Kind == machine.NeverReturns:
		ending.Outcome, ending.Status = program.NeverReturns, crashStatus
		report.WriteString("the program loops for ever\n")
	case len(ending.Blocked) > 0:
		ending.Status = leakStatus
		report.WriteString("the call has returned, and has left a goroutine blocked for ever\n")
	case stop == machine.Refused:
		report.WriteString("the call has returned, and other goroutines were still running long after\n")
	}
	for _, blocked := range ending.Blocked {
		fmt.Fprintf(&report, "\t%s waits at %s\n", turnText(blocked.Goroutine), cmp.Or(blocked.Where, "a line of the standard library"))
	}
	_, err = io.WriteString(rules.Stderr, report.String())
	return ending, err
}

// runAndLinger also returns the ending of the call, if other goroutines went on after that. They get a limited number of steps.
func runAndLinger(m *machine.Machine) (stop machine.Stop, returned *machine.Ending) {
	const lingeringSteps = 10 * target.DefaultRunSteps
	stop = m.Run()
	if stop != machine.Observed {
		return stop, nil
	}
	returned = &machine.Ending{Kind: machine.Returned, Outcome: slices.Clone(m.Ending.Outcome)}
	m.RunSteps = m.Steps() + lingeringSteps
	return m.Run(), returned
}

// checkLoop returns the goroutines that are blocked all the way round the loop in some draws.
func (p *Program) checkLoop(ctx context.Context, execution program.Execution) ([]program.Blocked, error) {
	var draws []target.Draw
	for _, value := range execution.Draws {
		draws = append(draws, target.Draw{Value: value})
	}
	if loopIn(draws[loopIn(draws)+1:]) >= 0 {
		return nil, fmt.Errorf("--draws may have only one %s", program.Loop)
	}
	n, err := p.newNarrator(ctx, mapOrderOf(execution), execution.Leaks)
	if err != nil {
		return nil, err
	}
	return n.followLoop(draws)
}
