package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/engine/job"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// A filter evaluates Grid.Where.
type filter struct {
	text      string
	config    program.Config
	load      job.Loader
	maxMemory int64
	call      target.Target // the expression as a call, once it proves not to be constant
}

func (f *filter) keeps(ctx context.Context, point report.Point) (bool, error) {
	if f.text == "" {
		return true, nil
	}
	if f.call == nil {
		if value := evaluateConstant(f.text, point); value != nil && value.Kind() == constant.Bool {
			return constant.BoolVal(value), nil
		}
	}
	outcome, err := target.Restarting(func() (string, error) { return f.run(ctx, point) })
	if model, ok := errors.AsType[*target.GoOnlyError](err); ok {
		err = fmt.Errorf("for a %s, it must be a condition on the constants of --const, in Go's syntax", model.Kind)
	} else if err == nil && outcome != "true" && outcome != "false" {
		err = fmt.Errorf("it must be true or false, not %s", show.Escape(outcome))
	}
	if err != nil {
		return false, fmt.Errorf("--where '%s': %w", f.text, err)
	}
	return outcome == "true", nil
}

func evaluateConstant(text string, point report.Point) constant.Value {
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
func (f *filter) run(ctx context.Context, point report.Point) (result string, err error) {
	if f.call == nil {
		config := f.config
		config.Call, config.Constants, config.Labels, config.Rewards = f.text, point, nil, nil
		f.call, err = f.load(ctx, config)
	} else {
		err = f.call.Bind(ctx, point)
	}
	if err != nil {
		return "", err
	}
	if f.maxMemory > 0 {
		var release context.CancelFunc
		ctx, release = budget.WithHeap(ctx, budget.HeapBytes(), func() int64 { return f.maxMemory })
		defer release()
	}
	s, err := f.call.System(ctx, target.View{})
	if err != nil {
		return "", err
	}
	graph, err := explorer.Explore(ctx, s, explorer.Options{MaxStates: 1})
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return "", err
	}
	if graph.Stopped() != nil {
		return "", errors.New("it must not make random choices")
	}
	state, _ := graph.State(0)
	return s.OutcomeKey(state).Plain(), nil
}
