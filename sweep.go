package odds

import (
	"context"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"runtime"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/golang"
	"github.com/odds/odds/internal/outcome"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/program"
)

// A Table holds the reports of a sweep. It marshals to the JSON that the
// command prints.
type Table struct {
	Runs []Row `json:"runs"`
	// Finished is false if an error or the context ended the sweep early.
	Finished bool `json:"finished"`
	// Stopped names the budget that did so, or is "interrupted".
	Stopped string `json:"stopped,omitempty"`
}

// A Row is the report for one point of a grid.
type Row struct {
	Constants Point `json:"constants"`
	*Report
}

// A Point is a value for each constant of a grid.
type Point []program.Constant

// Sweep checks the program at each point of a grid, in place of
// config.Constants. It loads and compiles once, unless a type depends on a
// constant. MaxTime applies to the whole sweep, and MaxStates to each point.
// MaxMemory is for the point in hand together with the rows so far.
//
// If ctx ends or a point fails, the table has the rows so far. Only the latter
// is an error.
func Sweep(ctx context.Context, config program.Config, grid *Grid, options Options) (*Table, error) {
	ctx, cancel := budget.WithTime(ctx, options.MaxTime)
	defer cancel()
	table, where := &Table{Runs: []Row{}}, filter{text: grid.Where, config: config}
	defer table.nameOutcomes()
	var j *job
	for point := range grid.points() {
		keep, err := where.keeps(ctx, point)
		if err == nil && keep && j != nil && j.rowsFillMemory() {
			table.Stopped = budget.ErrMemory.Error()
			return table, nil
		}
		var report *Report
		if err == nil && keep && j == nil {
			config.Constants = point
			j, err = startSweep(ctx, config, options)
		}
		if err == nil && keep {
			report, err = j.checkAt(ctx, point)
		}
		if report != nil {
			table.Runs = append(table.Runs, Row{point, report})
		}
		if ctx.Err() != nil {
			table.Stopped = budget.Why(ctx)
			return table, nil
		}
		if err != nil {
			return table, fmt.Errorf("with %s: %w", pointText(point), err)
		}
	}
	if j == nil {
		return table, fmt.Errorf("--where '%s' is false for every value", grid.Where)
	}
	table.Finished = true
	return table, nil
}

// rowsFillMemory reports whether the rows of a sweep leave too little to explore another
// point, and to print them all.
func (j *job) rowsFillMemory() bool {
	const leastShare = 16 << 20 // the compiled program grows too
	most := j.baseHeap + max(leastShare, j.MaxMemory/5)
	if budget.HeapBytes() <= most+j.MaxMemory/10 { // the margin keeps collections rare
		return false
	}
	runtime.GC()
	return budget.HeapBytes() > most
}

// nameOutcomes gives one name to one value, in all rows.
func (t *Table) nameOutcomes() {
	names := outcome.Name(func(yield func(outcome.Key) bool) {
		for _, row := range t.Runs {
			for _, o := range row.Outcomes {
				if !yield(o.key) {
					return
				}
			}
		}
	})
	if len(names) == 0 {
		return
	}
	for _, row := range t.Runs {
		for i, o := range row.Outcomes {
			row.Outcomes[i].name(o.key, names.Of(o.key))
		}
	}
}

func startSweep(ctx context.Context, config program.Config, options Options) (*job, error) {
	model, err := Load(ctx, config)
	if err != nil {
		return nil, err
	}
	return model.newJob(options)
}

func (j *job) checkAt(ctx context.Context, point Point) (*Report, error) {
	if err := j.target.bind(ctx, point); err != nil {
		return nil, err
	}
	j.names.Constants, j.names.Variables = j.target.names().Constants, j.target.names().Variables // a formula can be either
	return j.checkAll(ctx)
}

// A filter evaluates Grid.Where.
type filter struct {
	text   string
	config program.Config
	target *goTarget // the expression as a call, once it proves not to be constant
}

func (f *filter) keeps(ctx context.Context, point Point) (bool, error) {
	if f.text == "" {
		return true, nil
	}
	if f.target == nil {
		if value := evaluateConstant(f.text, point); value != nil && value.Kind() == constant.Bool {
			return constant.BoolVal(value), nil
		}
	}
	if _, ok := modelPath(f.config); ok {
		return false, fmt.Errorf("--where '%s': for a PRISM model, it must be a condition on the constants of --const, in Go's syntax", f.text)
	}
	outcome, err := golang.Restarting(func() (string, error) { return f.run(ctx, point) })
	if err == nil && outcome != "true" && outcome != "false" {
		err = fmt.Errorf("it must be true or false, not %s", Escape(outcome))
	}
	if err != nil {
		return false, fmt.Errorf("--where '%s': %w", f.text, err)
	}
	return outcome == "true", nil
}

func evaluateConstant(text string, point Point) constant.Value {
	kinds := map[constant.Kind]types.BasicKind{
		constant.Bool: types.UntypedBool, constant.String: types.UntypedString, constant.Int: types.UntypedInt, constant.Float: types.UntypedFloat,
	}
	pkg := types.NewPackage("where", "where")
	for _, c := range point {
		pkg.Scope().Insert(types.NewConst(token.NoPos, pkg, c.Name, types.Typ[kinds[c.Value.Kind()]], c.Value))
	}
	evaluated, _ := types.Eval(token.NewFileSet(), pkg, token.NoPos, text) // loading it will explain an error
	return evaluated.Value
}

// run explores the expression, since unlike a single run that keeps the
// compiled code from one point to the next.
func (f *filter) run(ctx context.Context, point Point) (result string, err error) {
	if f.target == nil {
		config := f.config
		config.Call, config.Constants, config.Labels, config.Rewards = f.text, point, nil, nil
		f.target, err = loadGo(ctx, config)
	} else {
		err = f.target.bind(ctx, point)
	}
	if err != nil {
		return "", err
	}
	s, err := f.target.system(ctx, view{})
	if err != nil {
		return "", err
	}
	graph, err := explorer.Explore(ctx, s, explorer.Options{MaxStates: 1})
	if err != nil {
		return "", err
	}
	if graph.Stopped() != nil {
		return "", errors.New("it must not make random choices")
	}
	state, _ := graph.State(0)
	return s.OutcomeKey(state).Plain(), nil
}

// Failed reports whether some property is false at some point.
func (t *Table) Failed() bool {
	for _, row := range t.Runs {
		if row.Failed() {
			return true
		}
	}
	return false
}

// Answered reports whether the sweep finished, and every row is answered.
func (t *Table) Answered() bool {
	for _, row := range t.Runs {
		if !row.Answered {
			return false
		}
	}
	return t.Finished
}

// MarshalJSON writes an object. A number with no finite decimal form is rounded.
func (p Point) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for i, c := range p {
		value := []byte(decimalText(c.Value))
		if c.Value.Kind() == constant.String {
			value, _ = marshal(constant.StringVal(c.Value)) // no string fails
		}
		if i > 0 {
			object = append(object, ',')
		}
		object = fmt.Appendf(object, "%q:%s", c.Name, value)
	}
	return append(object, '}'), nil
}

func decimalText(value constant.Value) string {
	if number := ratOf(value); number != nil {
		if _, exact := number.FloatPrec(); !exact {
			nearest, _ := number.Float64()
			return floatText(nearest)
		}
	}
	return constantText(value)
}
