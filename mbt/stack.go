package mbt

import (
	"fmt"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/spec"
)

// testLabel is the key of a profiler label, which a goroutine passes on to those that it starts.
const testLabel = "mbt.test"

// stacksOf says where the goroutines of one test are, the call in progress first.
func stacksOf(adapter Adapter, label string) string {
	if _, elsewhere := adapter.(*Command); elsewhere {
		return "" // they would only show the tester waiting on its pipes
	}
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1)
	var stacks []string
	for record := range strings.SplitSeq(profile.String(), "\n\n") {
		if !strings.Contains(record, fmt.Sprintf("%q:%q", testLabel, label)) {
			continue
		}
		switch frames := framesOf(record); {
		case frames == "":
		case strings.Contains(record, spec.OwnPath+".await["):
			stacks = slices.Insert(stacks, 0, "the call is in\n"+frames)
		default:
			stacks = append(stacks, "a goroutine that the test started is in\n"+frames)
		}
	}
	const most = 8
	if len(stacks) > most {
		stacks = append(stacks[:most], "and "+show.Count(len(stacks)-most, "other stack")+"\n")
	}
	return strings.Join(stacks, "")
}

// framesOf lists the frames of a profile's record, without the tester's.
func framesOf(record string) string {
	var frames strings.Builder
	for line := range strings.Lines(record) {
		// A frame is "#", an address, function+offset and file:line, between tabs.
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == '\t' || r == '\n' })
		if len(fields) != 4 || spec.IsOwn(fields[2]) {
			continue
		}
		function, _, _ := strings.Cut(fields[2], "+0x")
		fmt.Fprintf(&frames, "  %s\n      %s\n", function, fields[3])
	}
	return frames.String()
}
