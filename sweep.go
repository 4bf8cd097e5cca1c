package odds

import (
	"context"

	"github.com/odds/odds/internal/engine/sweep"
	"github.com/odds/odds/internal/frontend"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/program"
)

// Sweep checks the program at each point of a grid, in place of
// config.Constants. It loads and compiles once, unless a type depends on a
// constant. MaxTime applies to the whole sweep, and MaxStates to each point.
// MaxMemory is for the point in hand together with the rows so far.
//
// If ctx ends or a point fails, the table has the rows so far. Only the latter
// is an error.
func Sweep(ctx context.Context, config program.Config, grid *Grid, options Options) (*Table, error) {
	return sweep.Run(ctx, frontend.Load, config, grid, options)
}

// ParseGrid reads lists such as n=9:2:99,k=1:3,p=1/3,name="a". A range is
// FIRST:LAST or FIRST:STEP:LAST, and its arithmetic is exact.
func ParseGrid(lists ...string) (*Grid, error) {
	return sweep.ParseGrid(lists...)
}

// A Grid gives each of some constants a value or a range of them.
type Grid = sweep.Grid

// A Table holds the reports of a sweep, in Runs. It marshals to the JSON that the command prints,
// and has the methods WriteText and WriteCSV.
type Table = report.Table

// A Row is the report for one point of a grid.
type Row = report.Row

// A Point is a value for each constant of a grid.
type Point = report.Point
