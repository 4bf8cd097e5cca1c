package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/show"
)

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0 && os.Getenv("TERM") != "dumb"
}

// statusLine returns a function that keeps one line of a terminal up to date, or erases it.
func statusLine(terminal io.Writer) func(line string) {
	const erase, width = "\r\x1b[K", 79
	shown := false
	return func(line string) {
		if shown || line != "" {
			runes := []rune(line)
			_, _ = io.WriteString(terminal, erase+string(runes[:min(width, len(runes))])) // progress is not worth failing for
		}
		shown = line != ""
	}
}

// StatusLine returns a function that shows progress on standard error, if that is wanted and a terminal.
func (o Output) StatusLine() func(line string) {
	if o.Quiet || !isTerminal(os.Stderr) {
		return func(string) {}
	}
	return statusLine(os.Stderr)
}

// progressLine returns a function that shows how an exploration is going.
func progressLine(terminal io.Writer) func(job.Progress) {
	update := statusLine(terminal)
	return func(p job.Progress) {
		line := ""
		if !p.Done {
			line = fmt.Sprintf("%d states  %.0f/s  %d MiB", p.States, float64(p.States)/p.Elapsed.Seconds(), p.Bytes>>20)
			if p.Subject != "" {
				line += "  " + outward(p.Lower, p.Upper) + " " + show.Escape(p.Subject)
			}
		}
		update(line)
	}
}

// outward prints an interval in few digits, and so that it still holds the truth.
func outward(lower, upper float64) string {
	const slack = 1e-5 // more than rounding to six digits can move an end
	widen := func(x, direction float64) string {
		text := strconv.FormatFloat(x, 'g', 6, 64)
		if shown, _ := strconv.ParseFloat(text, 64); (shown-x)*direction < 0 {
			text = strconv.FormatFloat(x+direction*slack*max(x, -x), 'g', 6, 64)
		}
		return text
	}
	return "[" + widen(lower, -1) + ", " + widen(upper, +1) + "]"
}

// Record makes options keep explored probability against states. The function that it
// returns writes those readings as CSV.
func Record(options *job.Options) (write func(io.Writer) error) {
	table := bytes.NewBufferString("states,explored\n")
	options.Record = func(states int, explored float64) { fmt.Fprintf(table, "%d,%v\n", states, explored) }
	return func(w io.Writer) error {
		_, err := table.WriteTo(w)
		return err
	}
}
