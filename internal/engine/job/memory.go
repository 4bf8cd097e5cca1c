package job

import (
	"cmp"
	"math"
	"os"
	"strconv"
	"strings"
)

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
// they cost the explorer. A finite model may go further on a large budget, since
// it is explored whole and has no search to pay for.
func (j *Job) stateLimit() int {
	const bytesPerState, reserve, bytesPerModelState = 512, 2 << 30, 80
	states := max(1, j.MaxMemory/bytesPerState)
	if j.Names.Finite && j.Search == "" && j.Frontier == nil {
		states = max(states, (j.MaxMemory-reserve)/bytesPerModelState)
	}
	affordable := int(min(states, math.MaxInt32))
	return min(affordable, cmp.Or(j.MaxStates, affordable))
}

// exploringAllowance is a third of the budget. The table that finds states again
// is freed before solving, so it comes on top.
func (j *Job) exploringAllowance(states int) int64 {
	const tableBytesPerState = 27
	return j.MaxMemory/3 + tableBytesPerState*int64(states)
}
