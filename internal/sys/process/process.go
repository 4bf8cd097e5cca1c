// Package process runs a command without a shell, within limits of time and output.
package process

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"time"
)

const (
	maxStderr = 2048
	// linger is how long a child may hold the output open after the command has ended.
	linger = 2 * time.Second
)

// ErrTooMuchOutput says that a command was ended for passing Job.MaxOutput.
var ErrTooMuchOutput = errors.New("too much output")

// A Job is one run of a command.
type Job struct {
	Args      []string
	Stdin     string
	Timeout   time.Duration
	MaxOutput int
}

// A Result is what a command did. If it timed out, nothing else is set.
type Result struct {
	Stdout   string
	Stderr   string // its beginning
	Status   int    // -1 after a signal
	Ending   string // such as "exit status 1" or "signal: aborted"; empty for status 0
	TimedOut bool
}

// Run runs the job, and then ends whatever children it has left.
func (j Job) Run(ctx context.Context) (Result, error) {
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	stdout, stderr := &head{limit: j.MaxOutput, onFull: cancel}, &head{limit: maxStderr, onFull: func() {}}
	cmd := exec.CommandContext(limited, j.Args[0], j.Args[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdout, stderr, linger
	if j.Stdin != "" {
		cmd.Stdin = strings.NewReader(j.Stdin)
	}
	killed := false
	cmd.Cancel = func() error {
		killed = true
		return killFamily(cmd.Process)
	}
	isolate(cmd)
	err := cmd.Run()
	if cmd.Process != nil {
		sweep(cmd.Process)
	}
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case stdout.full:
		return Result{}, ErrTooMuchOutput
	case killed || errors.Is(err, context.DeadlineExceeded):
		return Result{TimedOut: true}, nil
	case cmd.ProcessState == nil:
		return Result{}, err
	}
	result := Result{Stdout: stdout.text.String(), Stderr: stderr.text.String(), Status: cmd.ProcessState.ExitCode()}
	if result.Status != 0 {
		result.Ending = ending(cmd)
	}
	return result, nil
}

// A head keeps the beginning of a stream.
type head struct {
	text   strings.Builder
	limit  int
	full   bool
	onFull func()
}

func (h *head) Write(data []byte) (int, error) {
	room := h.limit - h.text.Len()
	h.text.Write(data[:min(room, len(data))])
	if len(data) > room {
		h.full = true
		h.onFull()
	}
	return len(data), nil
}
