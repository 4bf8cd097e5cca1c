package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/sys/outfile"
)

// Status returns the exit status of a command that came to its end.
func Status(failed, answered bool) int {
	switch {
	case failed:
		return Failed
	case !answered:
		return Unfinished
	}
	return Answered
}

// Output holds --json and --quiet.
type Output struct{ JSON, Quiet bool }

// Define adds the flags.
func (o *Output) Define(flags *pflag.FlagSet) {
	flags.BoolVar(&o.JSON, "json", false, "print one JSON object")
	flags.BoolVarP(&o.Quiet, "quiet", "q", false, "print no progress and no notes")
}

// A Result is what a command prints, as text or through encoding/json.
type Result interface{ WriteText(io.Writer) error }

// Print writes a result to standard output, and its notes to standard error.
func (o Output) Print(result Result, notes []string) error {
	return o.printTo(os.Stdout, result, notes)
}

// PrintAbout is Print for a result that only tells of a file. If that file went to
// standard output, the result goes to standard error.
func (o Output) PrintAbout(file string, result Result, notes []string) error {
	if file != os.DevNull && outfile.IsStdout(file) {
		return o.printTo(os.Stderr, result, notes)
	}
	return o.Print(result, notes)
}

func (o Output) printTo(stream *os.File, result Result, notes []string) error {
	var err error
	if o.JSON {
		encoder := json.NewEncoder(stream)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(result)
	} else {
		err = result.WriteText(coloured(stream))
	}
	o.PrintNotes(notes...)
	return err
}

// PrintNotes writes notes to standard error, unless --quiet was given.
func (o Output) PrintNotes(notes ...string) {
	if o.Quiet {
		return
	}
	for _, note := range notes {
		_, _ = fmt.Fprintln(coloured(os.Stderr), "note:", note)
	}
}
