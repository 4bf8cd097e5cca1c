package mbt

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/odds/odds/internal/sys/process"
	"github.com/odds/odds/mbt/internal/event"
)

// maxLine is the longest line that a Command may write.
const maxLine = 1 << 20

var errNotRunning = errors.New("the process is not running")

// A Command is an [Adapter] for a process that speaks JSON lines. Each input is a
// line on its standard input, and each output is a line on its standard output:
//
//	{"action": "put", "params": {"key": "a", "value": 1}}
//
// It must flush each line, and may log to its standard error. Close it after use.
type Command struct {
	Args []string // the program and its arguments; no shell is run
	Dir  string
	Env  []string // added to this process's environment
	// Reuse keeps the process from test to test, where the default starts it anew. It
	// must then answer {"action": "reset"} with {"action": "ready"}.
	Reuse bool
	// Lockstep is for a process that speaks only when spoken to. It must end its outputs
	// for each input, if any, with {"action": "silence"}. Silence then costs no time, and
	// a slow reply is never taken for it.
	Lockstep bool

	open   int // under Lockstep, the inputs whose outputs have not ended
	child  *process.Child
	input  *os.File
	output *os.File
	lines  chan string // closed at the end of the output
	stop   chan struct{}
	broken error // why the output ended early; read once lines is closed
}

// Reset starts the process, or resets one that is reused.
func (c *Command) Reset(ctx context.Context) error {
	if c.Reuse && c.child != nil {
		// One that is wedged should leave time for its successor.
		brief, cancel := context.WithTimeout(ctx, resetTimeout/4)
		defer cancel()
		if c.sendReset(brief) == nil {
			return nil
		}
	}
	if err := cmp.Or(c.Close(), c.start()); err != nil || !c.Reuse {
		return err
	}
	return c.sendReset(ctx)
}

func (c *Command) sendReset(ctx context.Context) error {
	err := c.Send(ctx, NewEvent("reset"))
	for reply := (Event{}); err == nil && reply.Action != "ready"; {
		reply, err = c.next(ctx, resetTimeout)
	}
	c.open = 0
	if err != nil && ctx.Err() != nil {
		return c.timedOut(`the process did not answer {"action": "reset"} with {"action": "ready"}`)
	}
	return err
}

func (c *Command) start() error {
	if len(c.Args) == 0 {
		return errors.New("the command is empty")
	}
	for _, arg := range c.Args { // go test then runs again once a script has changed
		_, _ = os.Stat(filepath.Join(c.Dir, arg))
	}
	theirInput, input, err := os.Pipe()
	if err != nil {
		return err
	}
	output, theirOutput, err := os.Pipe()
	if err != nil {
		return errors.Join(err, input.Close(), theirInput.Close())
	}
	cmd := exec.Command(c.Args[0], c.Args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout = c.Dir, theirInput, theirOutput
	cmd.Env = append(cmd.Environ(), c.Env...)
	child, err := process.Start(cmd)
	_, _ = theirInput.Close(), theirOutput.Close()
	if err != nil {
		return errors.Join(err, input.Close(), output.Close())
	}
	c.child, c.input, c.output, c.broken, c.open = child, input, output, nil, 0
	c.lines, c.stop = make(chan string, 64), make(chan struct{})
	go c.readLines()
	return nil
}

func (c *Command) readLines() {
	defer close(c.lines)
	scanner := bufio.NewScanner(c.output)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		if text := strings.TrimSpace(strings.TrimPrefix(scanner.Text(), "\ufeff")); text != "" {
			select {
			case c.lines <- text:
			case <-c.stop:
				return
			}
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		c.broken = fmt.Errorf("the process wrote a line of more than %d bytes", maxLine)
	}
}

// Send writes one line.
func (c *Command) Send(ctx context.Context, input Event) error {
	if c.child == nil {
		return errNotRunning
	}
	if slices.ContainsFunc(input.Params, func(arg Arg) bool { return !utf8.ValidString(event.TextOf(arg.Value)) }) {
		return fmt.Errorf("%w: JSON cannot hold %s, which is not UTF-8", ErrInconclusive, input)
	}
	data, err := json.Marshal(input)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, c.child.Stop)() // a full pipe blocks until then
	if _, err := c.input.Write(append(data, '\n')); err != nil {
		return c.ended("input")
	}
	c.open++
	return nil
}

// Receive reads one output.
func (c *Command) Receive(ctx context.Context, wait time.Duration) (Event, error) {
	if c.child == nil {
		return Event{}, errNotRunning
	}
	if !c.Lockstep {
		return c.next(ctx, wait)
	}
	for ; c.open > 0; c.open-- {
		reply, err := c.next(ctx, math.MaxInt64)
		if err != nil && ctx.Err() != nil {
			return reply, c.timedOut(`the process did not end its outputs with {"action": "silence"}`)
		}
		if err != nil || reply.Action != Silence {
			return reply, err
		}
	}
	return Event{Action: Silence, Detail: c.log()}, nil
}

// next reads one line, or gives a silence after wait.
func (c *Command) next(ctx context.Context, wait time.Duration) (Event, error) {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for first := true; ; first = false {
		select {
		case text, ok := <-c.lines:
			if !ok {
				return Event{}, cmp.Or(c.broken, c.ended("output"))
			}
			return c.parse(text)
		case <-ctx.Done():
			return Event{}, ctx.Err()
		case <-timer.C:
			if !first {
				return Event{Action: Silence, Detail: c.log()}, nil
			}
			timer.Reset(min(wait, time.Millisecond)) // this process may have been the slow one
		}
	}
}

func (c *Command) parse(text string) (Event, error) {
	var line struct {
		Event
		Detail Value `json:"detail"` // a detail is no fault, whatever its type
	}
	if json.Unmarshal([]byte(text), &line) != nil || line.Action == "" {
		return Event{}, fmt.Errorf(`the process wrote %.200q, which is not a line such as {"action": "ok", "params": {"n": 1}}`, text)
	}
	if line.Action == Silence && !c.Lockstep {
		return Event{}, errors.New(`the process wrote {"action": "silence"}, which needs Lockstep (--lockstep)`)
	}
	line.Event.Detail = event.TextOf(line.Detail)
	return line.Event, nil
}

// ended says why a pipe has closed.
func (c *Command) ended(stream string) error {
	what := "closed its " + stream
	select {
	case <-c.child.Ended():
		what = "ended with " + c.child.Ending()
	case <-time.After(time.Second):
	}
	return c.withLog("the process " + what)
}

func (c *Command) timedOut(what string) error { return timeoutError{c.withLog(what)} }

func (c *Command) withLog(what string) error {
	return errors.New(strings.TrimSuffix(what+"; "+c.log(), "; "))
}

func (c *Command) log() string {
	if text := strings.TrimSpace(c.child.Stderr()); text != "" {
		return "its standard error ends:\n" + text
	}
	return ""
}

// Close ends the process and its children.
func (c *Command) Close() error {
	if c.child == nil {
		return nil
	}
	c.child.Stop()
	close(c.stop)
	err := errors.Join(c.input.Close(), c.output.Close())
	for range c.lines { // until the reader has gone
	}
	c.child = nil
	return err
}
