package golang

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// Command writes the flags that decide a run, and no others.
func (g *goTarget) Command(execution program.Execution) string {
	c := g.bound
	var flags []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, flag, value)
		}
	}
	for _, constant := range c.Constants {
		add("--const", constant.Name+"="+target.ConstantText(constant.Value))
	}
	add("--tags", c.Tags...)
	add("--env", c.Env...)
	add("--stub", c.Stubs...)
	add("--skip", c.Skip...)
	if c.RealSeeds {
		flags = append(flags, "--real-seeds")
	}
	if c.IdealSeeds {
		flags = append(flags, "--real-seeds=false")
	}
	if !c.Clock.IsZero() {
		add("--clock", c.Clock.Format(time.RFC3339Nano))
	}
	if c.Limits.Depth > program.DefaultDepth {
		add("--max-depth", strconv.Itoa(c.Limits.Depth))
	}
	if c.Limits.Allocation > program.DefaultAllocation {
		add("--max-alloc", strconv.FormatInt(c.Limits.Allocation, 10))
	}
	if execution.DescendingMaps {
		add("--map-order", "descending")
	}
	if execution.Detail {
		flags = append(flags, "--detail")
	}
	add("--draws", strings.Join(execution.Draws, ","))
	if execution.ThenSeed {
		add("--seed", strconv.FormatUint(execution.Seed, 10))
	}
	arguments := []string{c.Target}
	if c.Call != "" {
		arguments = append(arguments, c.Call)
	}
	words := slices.Concat([]string{"odds", "run"}, arguments, flags)
	if strings.HasPrefix(c.Target, "-") || strings.HasPrefix(c.Call, "-") {
		words = slices.Concat(words[:2], flags, []string{"--"}, arguments)
	}
	if c.Dir != "" {
		return show.Command("cd", "--", c.Dir) + " && " + show.Command(words...)
	}
	return show.Command(words...)
}
