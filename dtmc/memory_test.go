package dtmc

import (
	"context"
	"errors"
	"math/big"
	"testing"

	"github.com/odds/odds/internal/sys/huge"
)

// Each large step is refused in turn.
func TestLargeStepsAskForMemoryFirst(t *testing.T) {
	m, want := box(180, 2), big.NewRat(1, 4)
	all := everywhere(m.Chain)
	run := Run{Chain: m.Chain, From: all, Moving: m.goal.Not(), Payoff: Indicator(m.goal)}
	for name, c := range map[string]struct {
		leastSteps int
		query      func(context.Context) error
	}{
		"Until": {3, func(ctx context.Context) error {
			value, err := m.Until(ctx, 0, all, m.goal, Options{})
			checkHolds(t, "Until", value, want, 4) // at worst, [0, 1]
			return err
		}},
		"Total": {3, func(ctx context.Context) error { _, err := run.Total(ctx, Options{}); return err }},
		"After": {1, func(ctx context.Context) error { _, err := run.After(ctx, 2, Vector{}, Options{}); return err }},
	} {
		for allowed := 0; ; allowed++ {
			ctx, cancel := context.WithCancel(t.Context())
			asked := 0
			err := c.query(huge.WithGuard(ctx, func(int64) {
				asked++
				if asked > allowed {
					cancel()
				}
			}))
			cancel()
			if err == nil && asked == allowed && asked >= c.leastSteps {
				break
			}
			if !errors.Is(err, context.Canceled) || asked != allowed+1 {
				t.Fatalf("%s asked %d times, was allowed %d, and returned %v", name, asked, allowed, err)
			}
		}
	}
}
