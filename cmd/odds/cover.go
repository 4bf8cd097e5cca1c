package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/covering"
	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/sys/budget"
)

const coverHelp = `Usage: odds cover MODEL [-t N] [flags]

Prints few rows in which every possible combination of the values of any N
parameters appears. MODEL is a model file of PICT or a text file of ACTS. A
summary goes to standard error. The same flags give the same rows on any machine.

With --verify it measures a table instead. The exit status is 1 if a combination
is uncovered or a row breaks a constraint.

PICT's options work too: /o:N, /o:max, /d:C, /a:C, /n:C, /e:FILE, /r, /r:N,
/f:text, /f:json, /c and /s.

Examples:
  odds cover model.txt -t 3 > tests.tsv
  odds cover model.txt -t 3 --verify tests.tsv
`

var coverFormats = []string{string(covering.TSV), string(covering.CSV), string(covering.JSON), string(covering.PICTJSON)}

func coverCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cover", Short: "print a covering array for a PICT or ACTS model", Long: coverHelp}
	flags := cmd.Flags()
	var f coverFlags
	flags.FuncP("strength", "t", "combine `N` parameters, or max for all (default 2)", f.setStrength)
	flags.StringVar(&f.format, "format", "tsv", "the table's `FORMAT`: tsv, csv, json or pict-json")
	cli.SetChoices(flags, "format", coverFormats...)
	flags.BoolVar(&f.statistics, "statistics", false, "print the numbers of combinations and rows, and no table")
	flags.StringArrayVar(&f.require, "require", nil, "start with the rows of `FILE`, which may be partial (PICT's /e)")
	flags.StringVar(&f.verify, "verify", "", "measure the coverage of the table in `FILE`")
	flags.Func("seed", "another `N` gives another array; random draws one and prints it", f.setSeed)
	flags.Float64Var(&f.work, "work", 0, "search for `UNITS` of work, where 1e9 is about a second; 0 for no search (default: to suit the model)")
	flags.BoolVar(&f.syntax.CaseSensitive, "case-sensitive", false, "tell upper from lower case in a PICT model")
	flags.StringVar(&f.syntax.Separator, "separator", ",", "the `TEXT` between values in a PICT model, or the word space or tab")
	flags.StringVar(&f.syntax.AliasSeparator, "alias-separator", "|", "the `TEXT` between the names of a value, or the word space or tab")
	flags.StringVar(&f.syntax.NegativePrefix, "negative-prefix", "~", "the `TEXT` before a negative value")
	var limits cli.Budget
	limits.Define(flags, "stop")
	cmd.RunE = cli.RunE(limits.Limit(func(ctx context.Context, arguments []string) (int, error) {
		if err := f.validate(flags, arguments); err != nil {
			return 0, err
		}
		model, err := budget.Await(ctx, func() (*covering.Model, error) { return f.load(arguments[0]) })
		if err != nil {
			return 0, err
		}
		if flags.Changed("verify") {
			return f.measure(ctx, model)
		}
		return cli.Answered, f.generate(ctx, model)
	}))
	return cmd
}

type coverFlags struct {
	options        covering.Options
	syntax         covering.Syntax
	format, verify string
	require        []string
	work           float64
	randomSeed     bool
	statistics     bool
}

func (f *coverFlags) validate(flags *pflag.FlagSet, arguments []string) error {
	switch {
	case len(arguments) == 0:
		return errors.New("no MODEL given")
	case len(arguments) > 1 && pictOption.MatchString(arguments[1]):
		return fmt.Errorf("%q is no option of PICT that odds takes; run 'odds help cover' for the list", arguments[1])
	case len(arguments) > 1:
		return fmt.Errorf("unexpected argument %q; run 'odds help cover' for usage", arguments[1])
	case !slices.Contains(coverFormats, f.format):
		return fmt.Errorf("unknown format %q; choose from %s", f.format, strings.Join(coverFormats, ", "))
	case math.IsNaN(f.work) || f.work < 0 || f.work > 1e18:
		return errors.New("--work must be from 0 to 1e18")
	}
	for _, name := range []string{"format", "require", "seed", "statistics", "work"} {
		if flags.Changed("verify") && flags.Changed(name) {
			return fmt.Errorf("--%s does not go with --verify", name)
		}
	}
	f.options.Work = int64(f.work)
	if flags.Changed("work") && f.options.Work == 0 {
		f.options.Work = -1
	}
	return nil
}

func (f *coverFlags) load(path string) (*covering.Model, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	model, err := covering.Parse(path, data, f.syntax)
	if err != nil {
		return nil, err
	}
	for _, path := range f.require {
		if data, err = os.ReadFile(path); err != nil {
			return nil, err
		}
		if err := model.RequireTable(path, data); err != nil {
			return nil, err
		}
	}
	return model, nil
}

func (f *coverFlags) generate(ctx context.Context, model *covering.Model) error {
	start := time.Now()
	array, err := covering.Generate(ctx, model, f.options)
	if err != nil {
		return err
	}
	if f.statistics {
		err = printStatistics(array, time.Since(start))
	} else {
		err = model.Write(os.Stdout, array, covering.Format(f.format))
	}
	if err != nil {
		return err
	}
	printCoverWarnings(array.Warnings)
	if f.randomSeed {
		fmt.Fprintln(os.Stderr, "Used seed:", f.options.Seed) // in PICT's words
	}
	bound := fmt.Sprintf("at least %d needed", array.LowerBound)
	if len(array.Rows) == array.LowerBound {
		bound = "the fewest possible"
	}
	fmt.Fprintf(os.Stderr, "rows: %d (%s)\ncovered: all %d possible combinations at strength %d\n%s",
		len(array.Rows), bound, array.Possible, array.Strength, listLowered(model, array.Lowered)+listTuples(model, "forbidden", array.Forbidden, array.Examples))
	return nil
}

func (f *coverFlags) measure(ctx context.Context, model *covering.Model) (int, error) {
	table, err := budget.Await(ctx, func() (*covering.Table, error) {
		data, err := os.ReadFile(f.verify)
		if err != nil {
			return nil, err
		}
		return model.ReadTable(f.verify, data)
	})
	if err != nil {
		return 0, err
	}
	c, err := covering.Verify(ctx, model, table.Rows, f.options.Strength)
	if err != nil {
		return 0, err
	}
	printCoverWarnings(append(c.Warnings, table.Warnings...))
	var report strings.Builder
	covered := c.Possible - c.Uncovered
	// Rounded down, so that only full coverage reads 100%.
	percent := float64(10000*int64(covered)/int64(c.Possible)) / 100
	fmt.Fprintf(&report, "rows: %d\ncovered: %d of %d possible combinations at strength %d (%g%%)\n", len(table.Rows), covered, c.Possible, c.Strength, percent)
	report.WriteString(listLowered(model, c.Lowered) + listTuples(model, "forbidden", c.Forbidden, nil) + listTuples(model, "uncovered", c.Uncovered, c.Missing))
	if len(c.Broken) > 0 {
		fmt.Fprintf(&report, "invalid rows: %d\n", len(c.Broken))
	}
	for _, breach := range c.Broken {
		if len(breach.Constraints) > 0 {
			fmt.Fprintf(&report, "  %s:%d breaks %s\n", f.verify, table.Lines[breach.Row], strings.Join(breach.Constraints, " and "))
		}
	}
	_, err = fmt.Print(report.String())
	return cli.Status(!c.Complete(), true), err
}

func printCoverWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
}

func listLowered(model *covering.Model, subModels []covering.Group) string {
	var list strings.Builder
	for _, g := range subModels {
		names := make([]string, len(g.Parameters))
		for i, c := range g.Parameters {
			names[i] = model.Parameters[c].Name
		}
		fmt.Fprintf(&list, "  but at strength %d within the sub-model { %s }\n", g.Strength, strings.Join(names, ", "))
	}
	return list.String()
}

func listTuples(model *covering.Model, title string, count int, examples [][]covering.Pair) string {
	if count == 0 {
		return ""
	}
	list := fmt.Sprintf("%s: %d\n", title, count)
	for _, tuple := range examples {
		list += "  " + model.Describe(tuple) + "\n"
	}
	if len(examples) > 0 && count > len(examples) {
		list += fmt.Sprintf("  and %d more\n", count-len(examples))
	}
	return list
}
