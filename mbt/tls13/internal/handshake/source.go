package handshake

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/odds/odds/internal/sys/process"
	"github.com/odds/odds/mbt/tls13/internal/pki"
)

// A Dialer is the [Source] of a server.
type Dialer struct {
	Address string
	Timeout time.Duration
}

// Open connects to the server.
func (d Dialer) Open(ctx context.Context) (net.Conn, error) {
	return (&net.Dialer{Timeout: d.Timeout}).DialContext(ctx, "tcp", d.Address)
}

// Reopen is Open.
func (d Dialer) Reopen(ctx context.Context) (net.Conn, error) { return d.Open(ctx) }

// Exit knows nothing of a server's process.
func (Dialer) Exit(context.Context, time.Duration) (bool, error) { return false, nil }

// Close has nothing to end.
func (Dialer) Close() {}

// A Launcher is the [Source] of a client. Each test has its own port on loopback, so that
// no client of another test can be taken for its own.
type Launcher struct {
	// Command may have the placeholders {host}, {port} and {ca}.
	Command []string
	CAFile  string

	listener *net.TCPListener
	child    *process.Child
	stdin    *os.File // stays open, since some clients close when it ends
}

// Open starts the command, and accepts its connection.
func (l *Launcher) Open(ctx context.Context) (_ net.Conn, err error) {
	l.Close()
	if l.listener, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(pki.Host)}); err != nil {
		return nil, err
	}
	return l.launch(ctx)
}

// Reopen accepts the client's own second connection. Without one the command is started
// again, since it may have saved the ticket in a file.
func (l *Launcher) Reopen(ctx context.Context) (net.Conn, error) {
	soon, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if conn, err := l.accept(soon); err == nil || ctx.Err() != nil {
		return conn, err
	}
	return l.launch(ctx)
}

func (l *Launcher) launch(ctx context.Context) (net.Conn, error) {
	l.stop()
	fill := strings.NewReplacer("{host}", pki.Host, "{port}", strconv.Itoa(l.listener.Addr().(*net.TCPAddr).Port), "{ca}", l.CAFile)
	var words []string
	for _, word := range l.Command {
		words = append(words, fill.Replace(word))
	}
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = read.Close() }()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin, l.stdin = read, write
	if l.child, err = process.Start(cmd); err != nil {
		return nil, err
	}
	return l.accept(ctx)
}

func (l *Launcher) accept(ctx context.Context) (net.Conn, error) {
	const poll = 10 * time.Millisecond
	for {
		ended := l.hasEnded()
		_ = l.listener.SetDeadline(time.Now().Add(poll)) // a failure shows in Accept
		conn, err := l.listener.Accept()
		switch {
		case !errors.Is(err, os.ErrDeadlineExceeded):
			return conn, err
		case ended:
			return nil, fmt.Errorf("the command ended without connecting (%s)%s", l.child.Ending(), l.stderrTail())
		case ctx.Err() != nil:
			return nil, fmt.Errorf("the command did not connect%s", l.stderrTail())
		}
	}
}

func (l *Launcher) hasEnded() bool {
	select {
	case <-l.child.Ended():
		return true
	default:
		return false
	}
}

func (l *Launcher) stderrTail() string {
	lines := strings.Split(strings.TrimSpace(l.child.Stderr()), "\n")
	if last := strings.Join(lines[max(0, len(lines)-3):], "\n"); last != "" {
		return fmt.Sprintf(", and said %q", last)
	}
	return ""
}

// crashReport matches a panic of Go or Rust, or a sanitizer's report, each of which ends in an ordinary exit.
var crashReport = regexp.MustCompile(`(?m)^goroutine \d+ .*\]:$|^thread '.*panicked at |^SUMMARY: \w+Sanitizer`)

// Exit ends the command's input, and waits for it.
func (l *Launcher) Exit(ctx context.Context, wait time.Duration) (bool, error) {
	_ = l.stdin.Close() // it may be closed already
	select {
	case <-l.child.Ended():
	case <-time.After(wait):
		return false, nil
	case <-ctx.Done():
		return false, nil
	}
	ending := l.child.Ending()
	if strings.HasPrefix(ending, "signal: ") && ending != "signal: broken pipe" || ending != "exit status 0" && crashReport.MatchString(l.child.Stderr()) {
		return false, fmt.Errorf("the client died (%s)%s", ending, l.stderrTail())
	}
	return ending == "exit status 0", nil
}

func (l *Launcher) stop() {
	if l.child != nil {
		l.child.Stop()
	}
	_ = l.stdin.Close() // it may be nil, or closed already
	l.child = nil
}

// Close ends the command and its children, and stops listening.
func (l *Launcher) Close() {
	l.stop()
	if l.listener != nil {
		_ = l.listener.Close()
	}
}
