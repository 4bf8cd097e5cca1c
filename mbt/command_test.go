//go:build unix

package mbt_test

import (
	"testing"
	"time"

	"github.com/odds/odds/mbt"
)

// shellLadder is a ladder that never slips, and runs the script for its second "up".
func shellLadder(script string) *mbt.Command {
	return &mbt.Command{Args: []string{"sh", "-c", `while read -r line; do case $line in
		*reset*) n=; printf '{"action":"stale"}\n{"action":"ready"}\n';;
		*up*) n=x$n; if [ $n = xx ]; then ` + script + `; else printf '\n{"action": "climbed", "params": {"at": [1.5]}}\r\n'; fi;;
		esac; done`}}
}

func TestCommand(t *testing.T) {
	t.Parallel()
	twice := []mbt.Scenario{scenarioOf("up", "down", "up"), scenarioOf("up", "up")}
	for want, script := range map[string]string{
		"":                            `echo '{"action":"slipped"}'`,
		"pass":                        `echo '{"action":"slipped","params":[],"detail":{}}'`,
		"which needs Lockstep":        `echo '{"action":"silence"}'`,
		"ended with exit status 3":    "exit 3",
		"standard error ends:\n  why": "echo why >&2; kill -KILL $$",
		`wrote "hello\x1b"`:           `printf 'hello\033\n'`,
		`wrote "{\"params\":{}}"`:     `echo '{"params":{}}'`,
		"a line of more than":         "yes | tr -d '\\n'",
		"closed its output":           "exec >&-; sleep 60",
		"replies when a reply is due": "sleep 60",
	} {
		for _, reuse := range []bool{false, true} {
			command, options, verdict := shellLadder(script), mbt.Options{Scenarios: twice, ShrinkTime: -1, Quiet: time.Millisecond, Timeout: time.Minute}, mbt.Fail
			command.Reuse = reuse
			if want == "" || want == "pass" {
				verdict = mbt.Pass
			} else if reuse {
				continue
			} else if script == "sleep 60" {
				options.Timeout = 300 * time.Millisecond
			}
			wantText(t, mustRun(t, ladderModel(), verdict, options, command).String(), want)
			if err := command.Close(); err != nil {
				t.Error(err)
			}
		}
	}
	wantText(t, mustRun(t, ladderModel(), mbt.Inconclusive, mbt.Options{}, &mbt.Command{Args: []string{"no such program"}}).String(), "not found")
}

func TestLockstepSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	command := &mbt.Command{Args: []string{"sleep", "60"}, Lockstep: true}
	defer func() { _ = command.Close() }()
	result := mustRun(t, ladderModel(), mbt.Fail, mbt.Options{Timeout: 100 * time.Millisecond, ShrinkTime: -1}, command)
	wantText(t, result.String(), `did not end its outputs with {"action": "silence"}`)
}

func TestTextThatJSONWouldChangeIsNotSent(t *testing.T) {
	m := mbt.New("bytes", 0)
	m.Input("put", mbt.Values("text", "\xff"))
	command := &mbt.Command{Args: []string{"cat"}}
	defer func() { _ = command.Close() }()
	wantText(t, mustRun(t, m, mbt.Inconclusive, mbt.Options{}, command).String(), "is not UTF-8")
}
