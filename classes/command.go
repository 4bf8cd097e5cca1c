package classes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/process"
)

// The limits of a Command that names none.
const (
	DefaultTimeout   = 10 * time.Second
	DefaultMaxOutput = 1 << 20
)

// A Command is a program that runs once for each input, without a shell.
//
// In Args and Stdin, {name} stands for a parameter's value, and {{name}} for
// the text {name}. With no placeholder at all, standard input is one line: the
// input as a JSON object.
type Command struct {
	Args []string // the program, and then its arguments
	// Stdin, if not empty, is written to standard input, followed by a newline.
	Stdin string
	// Timeout ends a run, with its children. That is an output like any other,
	// but a row that has no other is undecided.
	Timeout time.Duration
	// MaxOutput is the most that a run may write to standard output, in bytes.
	// More leaves its row undecided.
	MaxOutput int
}

var placeholder = lazyregexp.New(`\{\{` + model.NamePattern + `\}\}|\{` + model.NamePattern + `\}`)

// fill replaces the placeholders of a template. It does not look for more in the values.
func fill(template string, value func(name string) string) string {
	return placeholder().ReplaceAllStringFunc(template, func(match string) string {
		inside := match[1 : len(match)-1]
		if inside[0] == '{' {
			return inside
		}
		return value(inside)
	})
}

// usesPlaceholders reports whether templates have any. If so, they must have just those named.
func usesPlaceholders(templates, names []string) (bool, error) {
	var used []string
	for _, template := range templates {
		fill(template, func(name string) string {
			used = append(used, name)
			return ""
		})
	}
	for _, name := range used {
		if !slices.Contains(names, name) {
			return false, fmt.Errorf("unknown placeholder {%s} (for those characters themselves, write {{%[1]s}})%s", name, suggest.Hint(name, names))
		}
	}
	for _, name := range names {
		if len(used) > 0 && !slices.Contains(used, name) {
			return false, fmt.Errorf("the command has no {%s}, so it would never get that value", name)
		}
	}
	return len(used) > 0, nil
}

func (c Command) newRunner(m *Model, options Options) (*runner, error) {
	if len(c.Args) == 0 || c.Timeout < 0 || c.MaxOutput < 0 {
		return nil, errors.New("a command needs a program to run, and limits that are not negative")
	}
	filled, err := usesPlaceholders(append([]string{c.Stdin}, c.Args...), m.parameters)
	if err != nil {
		return nil, err
	}
	if !filled && c.Stdin != "" {
		return nil, fmt.Errorf("neither the command nor its standard input has a placeholder, such as {%s}", m.parameters[0])
	}
	return &runner{
		workers: cmp.Or(options.Workers, runtime.GOMAXPROCS(0)),
		run:     func(ctx context.Context, in Input) (Output, error) { return runJob(ctx, c.job(in, filled)) },
		command: func(in Input) string { return shellLine(c.job(in, filled)) },
	}, nil
}

func (c Command) job(in Input, filled bool) process.Job {
	job := process.Job{Timeout: cmp.Or(c.Timeout, DefaultTimeout), MaxOutput: cmp.Or(c.MaxOutput, DefaultMaxOutput)}
	for _, template := range c.Args {
		job.Args = append(job.Args, fill(template, in.Text))
	}
	if !filled {
		object, _ := in.MarshalJSON() // it never fails
		job.Stdin = string(object) + "\n"
	} else if c.Stdin != "" {
		job.Stdin = fill(c.Stdin, in.Text) + "\n"
	}
	return job
}

func runJob(ctx context.Context, job process.Job) (Output, error) {
	result, err := job.Run(ctx)
	if errors.Is(err, process.ErrTooMuchOutput) {
		err = undecidedError{fmt.Errorf("the command wrote more than the %d bytes of --max-output", job.MaxOutput)}
	}
	if result.TimedOut {
		result.Ending = timedOut
	}
	return Output{Text: result.Stdout, Ending: result.Ending, Stderr: result.Stderr}, err
}

func shellLine(job process.Job) string {
	if job.Stdin == "" {
		return show.Command(job.Args...)
	}
	lines := strings.Split(strings.TrimSuffix(job.Stdin, "\n"), "\n")
	return `printf '%s\n' ` + show.Command(lines...) + " | " + show.Command(job.Args...)
}
