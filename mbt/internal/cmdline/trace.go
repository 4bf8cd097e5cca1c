package cmdline

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/show"
)

// A traceReport has the verdicts on traces that were checked with no property.
type traceReport struct {
	Results []livenessVerdict `json:"results"`
	Notes   []string          `json:"notes"`
}

func (f *livenessFlags) checkTraces(ctx context.Context) (int, error) {
	r, failed := &traceReport{Notes: []string{}}, false
	for _, name := range f.traces {
		file, err := os.Open(name)
		if err != nil {
			return 0, err
		}
		result, err := f.checkTrace(ctx, name, file)
		_ = file.Close()
		if err != nil {
			return 0, err
		}
		failed = failed || result.Failure != ""
		r.Results = append(r.Results, livenessVerdict{Holds: new(result.Failure == ""), Trace: name, Actions: result.Actions, Failure: result.Failure})
		for _, note := range result.Notes {
			r.Notes = append(r.Notes, show.Printable(name)+": "+note)
		}
	}
	r.Notes = append(r.Notes, f.Assumed("assuming ")...)
	return cli.Status(failed, true), f.output.Print(r, r.Notes)
}

func (r *traceReport) WriteText(w io.Writer) error {
	for _, v := range r.Results {
		if _, err := fmt.Fprintln(w, v.traceText()); err != nil {
			return err
		}
	}
	return nil
}
