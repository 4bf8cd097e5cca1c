package cli

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/sys/budget"
)

// A Budget holds --max-time and --max-memory, for a command that they end as Ctrl-C does.
type Budget struct {
	Time   time.Duration
	Memory int64
}

// Define adds the flags. Stop says what they do, as in "stop sampling".
func (b *Budget) Define(flags *pflag.FlagSet, stop string) {
	flags.Var((*Seconds)(&b.Time), "max-time", stop+" after this `TIME`, such as 30s or 5m")
	flags.Var((*ByteSize)(&b.Memory), "max-memory", stop+" before the heap has grown by about `SIZE`")
}

// Start returns a context that ends with either budget.
func (b *Budget) Start(ctx context.Context) (context.Context, context.CancelFunc) {
	LimitGarbage(b.Memory)
	ctx, cancel := budget.WithTime(ctx, b.Time)
	if b.Memory == 0 {
		return ctx, cancel
	}
	ctx, release := budget.WithHeap(ctx, budget.HeapBytes(), func() int64 { return b.Memory })
	return ctx, func() { release(); cancel() }
}

// Limit returns an action that runs under the budgets.
func (b *Budget) Limit(act Action) Action {
	return func(ctx context.Context, arguments []string) (int, error) {
		ctx, release := b.Start(ctx)
		defer release()
		status, err := act(ctx, arguments)
		return status, Cause(ctx, err)
	}
}

// Cause returns the budget that has ended ctx, in place of the error that this caused.
func Cause(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); errors.Is(err, ctx.Err()) && budget.Spent(cause) {
		return cause
	}
	return err
}

// LimitGarbage has the collector keep the process to about what it holds now, and memory
// more, if that is positive. Otherwise garbage could double it.
func LimitGarbage(memory int64) {
	const runtimeBytes = 24 << 20
	if memory > 0 {
		runtime.GC()
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), budget.HeapBytes()+memory+runtimeBytes))
	}
}
