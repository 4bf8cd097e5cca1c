//go:build unix

package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"
)

func shell(script string, arguments ...string) Job {
	return Job{Args: append([]string{"sh", "-c", script}, arguments...), Timeout: time.Minute, MaxOutput: 100}
}

func TestEndings(t *testing.T) {
	for script, want := range map[string]Result{
		"cat; echo why >&2; exit 3": {Stdout: "in", Stderr: "why\n", Status: 3, Ending: "exit status 3"},
		"kill -KILL $$":             {Status: -1, Ending: "signal: killed"},
	} {
		job := shell(script)
		job.Stdin = "in"
		if got, err := job.Run(t.Context()); got != want || err != nil {
			t.Errorf("%s gives %+v, %v", script, got, err)
		}
	}
	if _, err := shell("yes").Run(t.Context()); !errors.Is(err, ErrTooMuchOutput) {
		t.Errorf("endless output gives %v", err)
	}
}

// A grandchild holds a pipe open, so the pipe ends only if the grandchild does.
func TestChildrenEndToo(t *testing.T) {
	for _, rest := range []string{"wait", "exit"} {
		path := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go func() {
			_, _ = shell(`exec 3>"$0"; (sleep 30; echo survived >&3) >/dev/null 2>&1 & echo >&3; `+rest, path).Run(ctx)
		}()
		pipe, err := os.Open(path)
		if err == nil {
			_, err = pipe.Read(make([]byte, 1))
		}
		if err != nil {
			t.Fatal(err)
		}
		if rest == "wait" {
			cancel()
		}
		if left, err := io.ReadAll(pipe); len(left) > 0 || errors.Join(err, pipe.Close()) != nil {
			t.Errorf("after %s: %q, %v", rest, left, err)
		}
	}
}

// The grandchild would write well within the time for which output may linger.
func TestAChildEndsWithoutItsChildren(t *testing.T) {
	child, err := Start(exec.Command("sh", "-c", "(sleep 1.5; echo late >&2) & echo why >&2; exit 3"))
	if err != nil {
		t.Fatal(err)
	}
	<-child.Ended()
	if child.Ending() != "exit status 3" || child.Stderr() != "why\n" {
		t.Errorf("%s, and it said %q", child.Ending(), child.Stderr())
	}
}

func TestSplit(t *testing.T) {
	got, err := Split(` cmp  'a "b"' ""  x"y z" $HOME`)
	if want := []string{"cmp", `a "b"`, "", "xy z", "$HOME"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := Split(`cmp "a`); err == nil {
		t.Error("an open quote is accepted")
	}
}
