// Bench times odds beside its peers, from start to exit, checks every answer,
// and prints a Markdown table of ratios against the targets. Run it from
// anywhere in the repository, on an idle machine:
//
//	go run ./bench --jpf FOLDER --jdk FOLDER --prism FILE --spin FILE --suite FOLDER
//
// It runs the peers that it is given. See docs/performance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

const module = "github.com/odds/odds"

type options struct {
	jpf, jdk, prism, spinFile, suite string
	runs, peerRuns                   int
	peerLimit                        time.Duration
	only                             string
	small, huge, list                bool
}

func main() {
	log.SetFlags(0)
	var o options
	pflag.StringVar(&o.jpf, "jpf", "", "the `FOLDER` that holds jpf-core, jpf-label and jpf-probabilistic, built")
	pflag.StringVar(&o.jdk, "jdk", "", "the `FOLDER` of a JDK 8, for Java PathFinder (default: java and javac on PATH)")
	pflag.StringVar(&o.prism, "prism", "", "PRISM's launcher `FILE`, bin/prism")
	pflag.StringVar(&o.spinFile, "spin", "", "SPIN's `FILE`, which needs gcc on PATH")
	pflag.StringVar(&o.suite, "suite", "", "the `FOLDER` of the benchmark set that has dtmc/nand/nand.prism")
	pflag.IntVar(&o.runs, "runs", 5, "how many times to run odds and the floor")
	pflag.IntVar(&o.peerRuns, "peer-runs", 1, "how many times to run Java PathFinder, PRISM and the huge rows")
	pflag.DurationVar(&o.peerLimit, "peer-limit", 10*time.Minute, "stop a peer after this `TIME`, and give the ratio as a bound")
	pflag.StringVar(&o.only, "only", "", "run only the rows whose names match this `REGEXP`")
	pflag.BoolVar(&o.huge, "huge", false, "add the rows of 100 million states in 12 GB, and of a billion in 2 GB")
	pflag.BoolVar(&o.small, "small", false, "use small sizes, to try the set-up; the targets do not apply")
	pflag.BoolVar(&o.list, "list", false, "print the names of the rows")
	pflag.CommandLine.SortFlags = false
	pflag.Parse()
	if pflag.NArg() > 0 {
		log.Fatalf("bench: unexpected argument %q; choose rows with --only", pflag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	only, err := regexp.Compile(o.only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	if err := o.resolve(); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "odds-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b := &bench{options: o, ctx: ctx, scratch: scratch}
	rows := slices.DeleteFunc(b.rows(), func(r row) bool { return !only.MatchString(r.name) })
	if len(rows) == 0 {
		return fmt.Errorf("--only %q matches no row; see --list, and --huge", o.only)
	}
	if o.list {
		for _, r := range rows {
			_, _ = fmt.Fprintf(out, "%-16s%s\n", r.name, strings.ReplaceAll(r.problem, "`", ""))
		}
		return nil
	}
	if err := b.prepare(); err != nil {
		return err
	}
	var results []result
	for _, r := range rows {
		if measured := b.measure(r); ctx.Err() == nil {
			results = append(results, measured)
		}
	}
	if _, err := io.WriteString(out, b.report(results)); err != nil {
		return err
	}
	if slices.ContainsFunc(results, result.failed) {
		return errors.New("some runs failed, or gave a wrong answer")
	}
	return ctx.Err()
}

// resolve catches a mistyped path before a long run, and makes each absolute.
func (o *options) resolve() (err error) {
	if o.runs < 1 || o.peerRuns < 1 || o.peerLimit <= 0 {
		return errors.New("--runs, --peer-runs and --peer-limit must be positive")
	}
	for _, given := range []struct {
		flag   string
		path   *string
		inside string
	}{{"jpf", &o.jpf, jpfLauncher}, {"jdk", &o.jdk, "bin"}, {"prism", &o.prism, ""}, {"spin", &o.spinFile, ""}, {"suite", &o.suite, nandFile}} {
		if *given.path == "" {
			continue
		}
		if *given.path, err = filepath.Abs(*given.path); err == nil {
			_, err = os.Stat(filepath.Join(*given.path, given.inside))
		}
		if err != nil {
			return fmt.Errorf("--%s: %w", given.flag, err)
		}
	}
	return nil
}
