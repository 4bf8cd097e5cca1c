//go:build unix

package main

import (
	"io"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestStreams(t *testing.T) {
	p := newProject(t)
	before := p.contents()
	for line, want := range map[string][2]string{ // how the output begins and ends
		"odds export m.pm --format dot -o /dev/stdout":                           {"digraph", "}\n"},
		"odds export m.pm -o /dev/null":                                          {"3 states", `R{"1"}` + "\n"},
		"odds scenarios m.pm --json -o /dev/stdout":                              {`{"scenarios":`, "}\n"},
		"odds simulate m.pm --props q.props --seed 1 --shard 1/9 -o /dev/stdout": {"{\n", "}\n"},
		"odds check m.pm --props q.props --vector /dev/stdout":                   {"state,facts", "wrote /dev/stdout\n"},
		"odds check m.pm --props q.props --progress /dev/stdout":                 {"3 states", "3,1\n"},
		"odds check m.pm --props q.props --progress /dev/null --html /dev/null":  {"3 states", "0.500000\n"},
	} {
		// Behind /dev/stdout is a file, which must be neither replaced nor written from its start.
		log, err := os.CreateTemp(t.TempDir(), "")
		p.check(err)
		_, _ = log.WriteString("earlier\n")
		cmd := p.command(strings.Fields(line)...)
		cmd.Stdout = log
		p.check(cmd.Run())
		p.check(log.Close())
		got, _ := os.ReadFile(log.Name())
		if !strings.HasPrefix(string(got), "earlier\n"+want[0]) || !strings.HasSuffix(string(got), want[1]) {
			t.Errorf("%s wrote\n%s", line, got)
		}
	}
	if !maps.Equal(p.contents(), before) {
		t.Errorf("the folder changed: %q", p.contents())
	}
	p.refuses("can take only one file", "odds", "export", "m.pm", "-o", "/dev/stdout")
}

// The export stalls on a pipe, while the draft of its other file is open.
func TestSignalsLeaveNoDraft(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.write("long.pm", "dtmc\nmodule m\nx : [0..100000];\n[] x<100000 -> (x'=x+1);\nendmodule\n")
			p.succeeds("odds", "export", "m.pm", "-o", "out")
			p.check(os.Remove(p.path("out.sta")))
			before := p.contents()
			p.check(syscall.Mkfifo(p.path("out.sta"), 0o600))
			cmd := p.command("odds", "export", "long.pm", "-o", "out")
			p.check(cmd.Start())
			pipe, err := os.Open(p.path("out.sta"))
			p.check(err)
			p.check(cmd.Process.Signal(signal))
			if signal == syscall.SIGINT { // the others end even a run that stays blocked
				go drainLater(pipe)
			}
			if cmd.Wait() == nil {
				t.Error("the run succeeded")
			}
			_ = pipe.Close()
			p.check(os.Remove(p.path("out.sta")))
			if after := p.contents(); !maps.Equal(after, before) {
				t.Errorf("the folder changed from\n%q\nto\n%.100q", before, after)
			}
		})
	}
}

func drainLater(pipe io.Reader) {
	time.Sleep(time.Second)
	_, _ = io.Copy(io.Discard, pipe)
}
