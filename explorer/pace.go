package explorer

import "time"

const (
	// freeCheckTime is the time for checks that any run can afford. Within it, a run
	// that stops early does so at the same state every time.
	freeCheckTime = 250 * time.Millisecond
	// leastCheckInterval is the least time after which the clock calls for a check.
	leastCheckInterval = time.Second
)

// Paced returns an Options.Checkpoint that calls check each time the transitions have
// grown by half. It calls check sooner if that growth takes over a second, and as long
// as all the exploring before it. The run counts from the call of Paced.
//
// Checks take at most a fifth of the run, plus a quarter of a second: one is skipped if,
// to judge by the last, it would take more. But none is skipped once the graph is five
// times as large as at the last, since all earlier checks are then cheap beside it.
func Paced(check func(*Checkpoint) error) func(*Checkpoint) (Due, error) {
	var (
		start           = time.Now()
		checking, last  time.Duration
		lastTransitions = 1
	)
	return func(c *Checkpoint) (Due, error) {
		var err error
		now := time.Now()
		exploring := now.Sub(start) - checking
		growth := float64(c.Transitions) / float64(lastTransitions)
		if growth >= 5 || checking+time.Duration(growth*float64(last)) <= freeCheckTime+exploring/4 {
			err = check(c)
			last, lastTransitions = time.Since(now), c.Transitions
			checking += last
		}
		return Due{Transitions: c.Transitions + c.Transitions/2 + 1, After: max(leastCheckInterval, exploring)}, err
	}
}
