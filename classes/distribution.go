package classes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/constant"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds"
	"github.com/odds/odds/classes/internal/exact"
	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/report"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/target"
	"github.com/odds/odds/program"
)

// DefaultMaxStates is the MaxStates of a Distribution that names none.
const DefaultMaxStates = 1_000_000

// A Distribution is a randomized Go function as a subject. Its output has a line
// for each outcome: the outcome, a tab, and its probability as an exact fraction. One that
// depends on choices is a range, such as "0 to 1/4".
type Distribution struct {
	// Program has the parameters as untyped constants, for its Call to use.
	Program program.Config
	// MaxStates limits the chain of one input. A larger one leaves its row undecided.
	MaxStates int
}

func (d Distribution) newRunner(_ *Model, options Options) (*runner, error) {
	switch {
	case d.Program.Call == "" || d.MaxStates < 0:
		return nil, errors.New("a distribution needs a call, and a limit on states that is not negative")
	case options.Tolerance != 0 || options.RelativeTolerance != 0:
		return nil, errors.New("distributions are exact fractions, and take no tolerance; give a predicate instead")
	}
	solver := &exact.Solver{Config: d.Program, MaxStates: cmp.Or(d.MaxStates, DefaultMaxStates)}
	run := func(ctx context.Context, in Input) (Output, error) {
		outcomes, err := solver.Solve(ctx, constants(in))
		if errors.Is(err, exact.ErrPartial) {
			err = undecidedError{err}
		}
		output := Output{Text: tabulate(outcomes, func(o odds.Outcome) string { return o.Outcome })}
		if detail := tabulate(outcomes, odds.Outcome.Detail); detail != output.Text {
			output.Detail = detail
		}
		return output, err
	}
	return &runner{run: run, workers: 1, command: d.command, computed: true, assumptions: func() []string { return solver.Assumptions }}, nil
}

// tabulate writes a line for each outcome, in order of their names.
func tabulate(outcomes []odds.Outcome, name func(odds.Outcome) string) string {
	byName := func(a, b odds.Outcome) int { return strings.Compare(name(a), name(b)) }
	var text strings.Builder
	for _, outcome := range slices.SortedStableFunc(slices.Values(outcomes), byName) {
		fmt.Fprintf(&text, "%s\t%s\n", quoteOutcome(name(outcome)), report.ExactText(outcome.Quantity))
	}
	return text.String()
}

// quoteOutcome keeps an outcome to one line, and apart from one that spells its quoted form.
func quoteOutcome(outcome string) string {
	if strings.HasPrefix(outcome, `"`) {
		return strconv.Quote(outcome)
	}
	return show.Escape(outcome)
}

func constants(in Input) []program.Constant {
	list := make([]program.Constant, len(in.names))
	for i, name := range in.names {
		list[i] = program.Constant{Name: name, Value: constantOf(in.values[i])}
	}
	return list
}

var fractionOrScaled = lazyregexp.New(`^[-+]?(?:(?:0|[1-9]\d*)/[1-9]\d*|\d*\.?\d+[eE][-+]?\d{1,3})$`)

func constantOf(v model.Value) constant.Value {
	switch {
	case v.Quoted:
	case v.Text == "true" || v.Text == "false":
		return constant.MakeBool(v.Text == "true")
	case v.Number != nil && !strings.Contains(v.Text, "."):
		return constant.Make(v.Number.Num())
	case v.Number != nil:
		return constant.Make(v.Number)
	case fractionOrScaled().MatchString(v.Text):
		number, _ := new(big.Rat).SetString(v.Text)
		return constant.Make(number)
	}
	return constant.MakeString(v.Text)
}

func (d Distribution) command(in Input) string {
	c := d.Program
	c.Constants = slices.Concat(c.Constants, constants(in))
	line := show.Command(slices.Concat([]string{"odds", "check", "--exact"}, target.Flags(c), []string{"--", c.Target, c.Call})...)
	if c.Dir != "" {
		line = "(cd -- " + show.Command(c.Dir) + " && " + line + ")"
	}
	return line
}
