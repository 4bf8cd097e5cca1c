package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/outfile"
)

// Scenarios holds the flags that choose scenarios, and say how to write them.
type Scenarios struct {
	Criterion scenario.Criterion
	format    string
	file      *FileFlag
}

// The formats of scenarios.
const textFormat, jsonFormat, goFormat = "text", "json", "go"

// Define adds the flags. Length says what --max-length is by default.
func (s *Scenarios) Define(flags *pflag.FlagSet, files *Files, length string) {
	c := &s.Criterion
	flags.StringVar((*string)(&c.Cover), "cover", "", "meet all `GOALS` with few and short scenarios: outcomes (the default), states, transitions or labels")
	SetChoices(flags, "cover", "outcomes", "states", "transitions", "labels")
	flags.StringVar(&c.Reach, "reach", "", "find the shortest way to a state where `PREDICATE` holds; with --likely, the most probable ways")
	flags.IntVar(&c.Random, "random", 0, "draw `N` runs by their probabilities")
	flags.IntVar(&c.Likely, "likely", 0, "find the `N` most probable runs")
	flags.Uint64Var(&c.Seed, "seed", 0, "the `SEED` of --random")
	flags.IntVar(&c.MaxLength, "max-length", 0, "stop a random scenario, or a model's likely one, after `N` steps, and one of a cover N steps past its first goal (default "+length+")")
	flags.StringVar(&s.format, "format", "", "write this `FORMAT`: text, json, or go for a test file (default text, or as the name of -o says)")
	SetChoices(flags, "format", textFormat, jsonFormat, goFormat)
	s.file = files.Define(flags, "output", "o", outfile.LastLine, "write the scenarios to `FILE`")
}

// Validate reports flags that are out of range or do not go together. It comes before [Files.Check].
func (s *Scenarios) Validate(flags *pflag.FlagSet, output Output) error {
	if err := RefuseEmpty(flags, "cover", "reach", "random", "likely", "max-length", "output"); err != nil {
		return err
	}
	if output.JSON {
		s.format = cmp.Or(s.format, jsonFormat)
		if s.format != jsonFormat {
			return errors.New("give --json or --format, not both")
		}
	}
	s.format = cmp.Or(s.format, map[string]string{".go": goFormat, ".json": jsonFormat}[filepath.Ext(s.file.Name)], textFormat)
	if s.format != textFormat && s.format != jsonFormat && s.format != goFormat {
		return fmt.Errorf("unknown format %q; choose from text, json, go", s.format)
	}
	if name := s.file.Name; filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") {
		return fmt.Errorf("-o %s: the name of a Go test ends in _test.go", name)
	}
	switch s.format {
	case jsonFormat:
		s.file.Mark = outfile.LastKey
	case goFormat:
		s.file.Mark = report.GoMark
	}
	return s.Criterion.Validate()
}

// IsGoTest reports whether the scenarios are to be written as a Go test.
func (s *Scenarios) IsGoTest() bool { return s.format == goFormat }

// A Suite is the scenarios that a command chose.
type Suite interface {
	Result
	WriteJSON(io.Writer) error
}

// Write writes the scenarios and their notes, and returns the exit status.
// GoTest is told the folder of its file, or "".
func (s *Scenarios) Write(output Output, result Suite, coverage report.Coverage, goTest func(w io.Writer, dir string) error) (int, error) {
	write, dir := result.WriteText, ""
	if s.file.Wanted() && !outfile.IsStream(s.file.Name) {
		dir = filepath.Dir(s.file.Name)
	}
	switch s.format {
	case jsonFormat:
		write = result.WriteJSON
	case goFormat:
		write = func(w io.Writer) error { return goTest(w, dir) }
	}
	notes := coverage.Notes
	if s.format == goFormat || s.file.Wanted() { // or the user would not see them
		for _, goal := range coverage.Unreachable {
			notes = append(notes, "unreachable: "+show.Escape(goal))
		}
		for _, goal := range coverage.Unknown {
			notes = append(notes, "unknown: "+show.Escape(goal))
		}
	}
	var err error
	if s.file.Wanted() {
		err = s.file.Save(write)
	} else {
		err = write(os.Stdout)
	}
	output.PrintNotes(notes...)
	if errors.Is(err, report.ErrEmptyTest) && !coverage.Answered { // a limit is to blame, and not the user
		Output{}.PrintNotes(err.Error()) // even with --quiet, as it stands in for an error
		err = nil
	}
	return Status(false, coverage.Answered), err
}
