package tls13

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/covering"
	"github.com/odds/odds/mbt"
	"github.com/odds/odds/mbt/tls13/internal/handshake"
	"github.com/odds/odds/mbt/tls13/internal/wire"
)

// leastHellos is how many different hellos a server is sent, if it supports enough to vary.
const leastHellos = 600

func (c *campaign) violationsAlone() (plans []handshake.Plan) {
	for _, name := range c.Violations() {
		plans = append(plans, handshake.Plan("").With(handshake.Violation, name))
	}
	return c.applicable(plans)
}

// combinations returns a covering array of the choices that work alone, in which each
// violation meets them all too.
func (c *campaign) combinations(ctx context.Context) (plans []handshake.Plan, err error) {
	if c.Strength == 1 {
		return nil, nil
	}
	slow, err := c.slowTests(ctx)
	if err != nil {
		return nil, err
	}
	model := new(covering.Model)
	for _, p := range c.Parameters {
		values := []string{""}
		for _, value := range p.Values[1:] {
			if plan := handshake.Plan("").With(p.Name, value); c.Works[plan] && !slow[plan] {
				values = append(values, value)
			}
		}
		model.Parameters = append(model.Parameters, covering.Parameter{Name: p.Name, Values: values})
	}
	valid := &covering.Model{Parameters: slices.Clone(model.Parameters)}
	violations := covering.Parameter{Name: handshake.Violation, Values: []string{""}, Negative: []bool{false}}
	for _, plan := range c.violationsAlone() {
		if !slow[plan] && !c.isCostly(plan) {
			violations.Values, violations.Negative = append(violations.Values, plan.Get(handshake.Violation)), append(violations.Negative, true)
		}
	}
	model.Parameters = append(model.Parameters, violations)

	seen, hellos := map[handshake.Plan]bool{}, map[handshake.Plan]bool{}
	for _, t := range c.traces {
		seen[t.Plan], hellos[c.FirstMessage(t.Plan)] = true, true
	}
	const work, mostArrays = 50_000_000, 20
	for i := uint64(0); i == 0 || i < mostArrays && c.Peer == wire.Server && len(hellos) < leastHellos; i, model = i+1, valid {
		array, err := covering.Generate(ctx, model, covering.Options{Strength: c.Strength, Seed: c.Seed + i, Work: work})
		if ctx.Err() != nil {
			return nil, errStopped
		} else if err != nil {
			return nil, err
		}
		for _, row := range array.Rows {
			var plan handshake.Plan
			for column, value := range row {
				plan = plan.With(model.Parameters[column].Name, model.Parameters[column].Values[value])
			}
			plan = c.Shortest(plan)
			if !seen[plan] {
				plans, seen[plan], hellos[c.FirstMessage(plan)] = append(plans, plan), true, true
			}
		}
	}
	return plans, nil
}

// isCostly reports whether a test has been seen to wait out the timeout, or to crash a client.
func (c *campaign) isCostly(plan handshake.Plan) bool {
	return slices.ContainsFunc(c.findings, func(f mbt.Finding) bool {
		t := c.Read(f.Steps)
		return t.Plan == plan && (t.Stalled || f.Section == "")
	})
}

// slowTests returns those of one choice that the peer takes far longer over than the rest,
// three times out of three. Combining them would turn seconds into minutes.
func (c *campaign) slowTests(ctx context.Context) (map[handshake.Plan]bool, error) {
	const noticeable, factor = 500 * time.Millisecond, 20
	usual := slices.Sorted(maps.Values(c.quickest))[len(c.quickest)/2]
	var plans []handshake.Plan
	for try := range 3 {
		if try > 0 {
			if _, err := c.run(ctx, plans); err != nil {
				return nil, err
			}
		}
		plans = slices.DeleteFunc(slices.Sorted(maps.Keys(c.quickest)), func(plan handshake.Plan) bool {
			return c.quickest[plan] < max(noticeable, factor*usual) || plan == "" || c.isCostly(plan)
		})
	}
	slow, names := map[handshake.Plan]bool{}, []string{}
	for _, plan := range plans {
		slow[plan], names = true, append(names, plan.String())
	}
	if len(plans) > 0 {
		c.note("the " + c.Peer.String() + " is slow to answer these, so they were tried only alone: " + strings.Join(names, " "))
	}
	return slow, nil
}
