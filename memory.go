package odds

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/huge"
)

var errMemoryLimit = errors.New("the limit on memory was reached")

// defaultMemory is three quarters of the least limit that the system shows, or
// 6 GiB if it shows none.
func defaultMemory() int64 {
	least := int64(math.MaxInt64)
	for _, source := range []struct {
		file, prefix string
		unit         int64
	}{
		{"/proc/meminfo", "MemTotal:", 1024},
		{"/proc/self/limits", "Max address space", 1},
		{"/sys/fs/cgroup/memory.max", "", 1},
		{"/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1},
	} {
		data, _ := os.ReadFile(source.file) // absent on other systems
		_, rest, _ := strings.Cut(string(data), source.prefix)
		if fields := strings.Fields(rest); len(fields) > 0 {
			if limit, err := strconv.ParseInt(fields[0], 10, 64); err == nil && limit > 0 && limit < 1<<50 {
				least = min(least, limit*source.unit)
			}
		}
	}
	if least == math.MaxInt64 {
		return 6 << 30
	}
	return least / 4 * 3
}

// stateLimit leaves room to solve: small states cost the solver far more than
// they cost the explorer. A PRISM model may go further on a large budget, since
// it is explored whole and has no search to pay for.
func (j *job) stateLimit() int {
	const bytesPerState, reserve, bytesPerModelState = 512, 2 << 30, 80
	states := max(1, j.MaxMemory/bytesPerState)
	if j.names.prism && j.Search == "" && j.Frontier == nil {
		states = max(states, (j.MaxMemory-reserve)/bytesPerModelState)
	}
	affordable := int(min(states, math.MaxInt32))
	return min(affordable, cmp.Or(j.MaxStates, affordable))
}

func heapBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

// exploringAllowance is a third of the budget. The table that finds states again
// is freed before solving, so it comes on top.
func (j *job) exploringAllowance(states int) int64 {
	const tableBytesPerState = 27
	return j.MaxMemory/3 + tableBytesPerState*int64(states)
}

// withHeapLimit returns a context that ends once the live heap is nearly an
// allowance above base, or once a solver says that it is about to pass that.
// The explorer's workers are given up first.
func withHeapLimit(ctx context.Context, base int64, allowance func() int64) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	ctx, reserve := huge.WithReserve(ctx)
	// Garbage does not count. A margin keeps collections rare.
	over := func(coming, margin int64) bool {
		room := base + allowance() - coming
		if heapBytes() <= room {
			return false
		}
		runtime.GC()
		return heapBytes() > room-margin
	}
	check := func(coming, margin int64) {
		if over(coming, margin) && (!reserve.Free() || over(coming, margin)) {
			cancel(errMemoryLimit)
		}
	}
	go func() {
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				check(0, allowance()/4)
			}
		}
	}()
	return huge.WithGuard(ctx, func(bytes int64) { check(bytes, 0) }), func() { cancel(nil) }
}
