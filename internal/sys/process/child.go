package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// A Child is a command that runs beside its caller.
type Child struct {
	cmd    *exec.Cmd
	stderr *tail
	ended  chan struct{}
}

// Start starts a command whose standard error is not set, and keeps the end of that.
func Start(cmd *exec.Cmd) (*Child, error) {
	c := &Child{cmd: cmd, stderr: new(tail), ended: make(chan struct{})}
	// With a pipe of our own, Wait does not wait for children that hold it open.
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = write
	isolate(cmd)
	err = cmd.Start()
	_ = write.Close()
	if err != nil {
		return nil, errors.Join(err, read.Close())
	}
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(c.stderr, read)
		close(drained)
	}()
	go func() {
		_ = cmd.Wait() // Ending tells
		sweep(cmd.Process)
		select {
		case <-drained:
		case <-time.After(linger):
		}
		_ = read.Close()
		close(c.ended)
	}()
	return c, nil
}

// Ended is closed once the command has ended.
func (c *Child) Ended() <-chan struct{} { return c.ended }

// Ending says how a command that has ended did so, such as "exit status 1".
func (c *Child) Ending() string { return ending(c.cmd) }

// Stderr returns the end of what the command has written there so far.
func (c *Child) Stderr() string { return c.stderr.String() }

// Stop ends the command and its children, and waits for that.
func (c *Child) Stop() {
	select {
	case <-c.ended:
	default:
		_ = killFamily(c.cmd.Process) // it may have just ended
		<-c.ended
	}
}

// ending leaves out whether a core was dumped, which is up to the machine.
func ending(cmd *exec.Cmd) string {
	return strings.TrimSuffix(cmd.ProcessState.String(), " (core dumped)")
}

// A tail keeps the end of a stream.
type tail struct {
	mutex sync.Mutex
	text  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-maxStderr):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.text)
}
