package target

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/program"
)

// Flags writes the settings of a config that decide what a run does, as the command line takes them.
func Flags(c program.Config) (flags []string) {
	add := func(flag string, values ...string) {
		for _, value := range values {
			flags = append(flags, flag, value)
		}
	}
	for _, constant := range c.Constants {
		add("--const", constant.Name+"="+ConstantText(constant.Value))
	}
	add("--tags", c.Tags...)
	add("--env", c.Env...)
	add("--stub", c.Stubs...)
	add("--skip", c.Skip...)
	add("--load", c.Load...)
	if c.RealSeeds {
		flags = append(flags, "--real-seeds")
	}
	if c.IdealSeeds {
		flags = append(flags, "--real-seeds=false")
	}
	if !c.Clock.IsZero() {
		add("--clock", c.Clock.Format(time.RFC3339Nano))
	}
	if c.Lag != 0 {
		add("--lag", max(c.Lag, 0).String())
	}
	if c.Ticks {
		flags = append(flags, "--ticks")
	}
	raised := func(flag string, limit, usual int64) {
		if limit > usual {
			add(flag, strconv.FormatInt(limit, 10))
		}
	}
	raised("--max-steps", c.Limits.Steps, program.DefaultSteps)
	raised("--max-depth", int64(c.Limits.Depth), program.DefaultDepth)
	raised("--max-alloc", c.Limits.Allocation, program.DefaultAllocation)
	raised("--max-width", c.Limits.Width, program.DefaultWidth)
	return flags
}

// CommandLine writes, for a shell, a command of odds about the target and the call of a config.
func CommandLine(command string, c program.Config, flags []string) string {
	arguments := []string{c.Target}
	if c.Call != "" {
		arguments = append(arguments, c.Call)
	}
	words := slices.Concat([]string{"odds", command}, arguments, flags)
	if strings.HasPrefix(c.Target, "-") || strings.HasPrefix(c.Call, "-") {
		words = slices.Concat(words[:2], flags, []string{"--"}, arguments)
	}
	if c.Dir != "" {
		return show.Command("cd", "--", c.Dir) + " && " + show.Command(words...)
	}
	return show.Command(words...)
}
