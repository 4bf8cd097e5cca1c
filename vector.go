package odds

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/sys/outfile"
)

// CheckVector is [Model.Check] for one property. It also writes a CSV file with
// the property's value in every state of its chain: the state's number, what is
// known of it, and the value with its bounds. A failure leaves an earlier file
// whole, and so does cancelling ctx. See Options.Force for the files that it replaces.
func (m *Model) CheckVector(ctx context.Context, path string, options Options) (*Report, error) {
	if path == "" {
		return nil, errors.New("--vector needs the name of a file")
	}
	if err := m.guard(options.Force, options.File).Check(outfile.File{Name: path}); err != nil {
		return nil, err
	}
	j, err := m.newJob(options)
	if err != nil {
		return nil, err
	}
	properties, err := j.parse()
	if err != nil {
		return nil, err
	}
	if len(properties) != 1 {
		return nil, fmt.Errorf("--vector takes one property, not %d; give it with -p, or pick it with --property", len(properties))
	}
	j.vector = new(vectorSource)
	limited, cancel := budget.WithTime(ctx, j.MaxTime)
	defer cancel()
	report, err := j.checkAll(limited)
	if err != nil {
		return nil, err
	}
	e := j.vector.exploration
	if e == nil || errors.Is(ctx.Err(), context.Canceled) {
		report.Answered = false
		report.note("%s is not written: %s", Escape(path), j.explainEarlyStop(limited, nil))
		return report, nil
	}
	solving, release := e.solving(limited)
	defer release()
	if err := e.writeVector(solving, path, properties[0], report); ended(solving, err) {
		report.Answered = false
		report.note("%s is not written: %s", Escape(path), budget.Why(solving))
	} else if err != nil {
		return nil, err
	}
	return report, nil
}

// A vectorSource keeps the first chain that a job answers from. A second only
// confirms it, in the other order of maps.
type vectorSource struct{ exploration *exploration }

func (v *vectorSource) offer(e *exploration) {
	if v != nil && v.exploration == nil {
		v.exploration = e
	}
}

func (e *exploration) writeVector(ctx context.Context, path string, p *logic.Property, report *Report) error {
	query, err := p.On(e.model)
	if err != nil {
		return err
	}
	vector, err := query.Vector(ctx, e.solver(e.Exact))
	if err != nil {
		return err
	}
	write := func(out *bufio.Writer) error {
		table, header := csv.NewWriter(out), []string{"state", "facts", "value", "lower", "upper"}
		if e.Exact {
			header = append(header, "exact")
		}
		_ = table.Write(header) // out keeps the first error
		for state := 0; state < e.graph.Len() && ctx.Err() == nil; state++ {
			about := []string{strconv.Itoa(state), csvText(strings.Join(e.describe(state), ", "))}
			_ = table.Write(slices.Concat(about, e.convert(vector.At(state)).csvCells(e.Exact)))
		}
		table.Flush()
		return e.vouch(report)
	}
	if err := e.guard(e.Force, e.File).Write(ctx, outfile.File{Name: path, Write: write}); err != nil {
		return err
	}
	report.Files = append(report.Files, path)
	return nil
}
