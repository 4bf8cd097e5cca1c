package classes

import (
	"context"
	"fmt"
)

// A Subject is a program to test: a [Func], a [Command] or a [Distribution].
type Subject interface {
	newRunner(*Model, Options) (*runner, error)
}

// An Output is what the subject made of an input.
type Output struct {
	// Text is standard output, a result or a distribution.
	Text string `json:"text"`
	// Detail is a distribution with each outcome as [odds.Outcome.Detail] gives it,
	// if that is not Text. It is compared unless there is a predicate.
	Detail string `json:"detail,omitempty"`
	// Ending is empty for a normal end, or else such as "exit status 1",
	// "signal: aborted", "timeout" or "panic: MESSAGE". Outputs whose endings
	// differ are never equivalent.
	Ending string `json:"ending,omitempty"`
	// Stderr is the beginning of standard error. It is not compared.
	Stderr string `json:"stderr,omitempty"`
}

const timedOut = "timeout"

// A runner is a subject made ready for one model.
type runner struct {
	run     func(context.Context, Input) (Output, error)
	workers int
	// The rest are optional.
	command     func(Input) string // a line for a shell that does what run does
	assumptions func() []string
	computed    bool // an input always has the same output
}

// An undecidedError costs one row its verdict, and not the whole run.
type undecidedError struct{ error }

type function func(Input) string

// Func is a Go function as a subject. Its output is its result as %v prints it,
// or its panic. It runs in this process, with no timeout.
func Func[Result any](f func(Input) Result) Subject {
	return function(func(in Input) string { return fmt.Sprint(f(in)) })
}

func (f function) newRunner(_ *Model, options Options) (*runner, error) {
	return &runner{run: f.run, workers: max(1, options.Workers)}, nil
}

func (f function) run(_ context.Context, in Input) (output Output, err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case usageError:
			err = value
		default:
			output = Output{Ending: fmt.Sprint("panic: ", value)}
		}
	}()
	return Output{Text: f(in)}, nil
}
