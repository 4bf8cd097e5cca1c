package liveness_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/mbt/liveness"
)

func monitor(t *testing.T, s explorer.System, a liveness.Abstraction, property string) *liveness.Monitor {
	t.Helper()
	m, err := explore(t, s, a).Monitor(t.Context(), property)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func replay(m *liveness.Monitor, trace string) error {
	_, err := m.Replay("trace", strings.NewReader(trace))
	return err
}

func TestTraceFormats(t *testing.T) {
	m := monitor(t, door, hide("shut"), "G F open")
	utf16 := "\xff\xfe" + strings.Join(strings.Split("open\r\nshut\r\nopen\r\njam", ""), "\x00") + "\x00"
	for _, trace := range []string{
		"open\nshut\nopen\njam\npush\n",
		"\uFEFF# a door\r\n// that jams\r\n open\r\n\r\nshut\t\r\n\"open\"\r\njam(force=3)",
		`{"action": "open", "at": 1}` + "\n" + `{"action":"shut"}` + "\nopen\n" + `{"params": {"action": 1}, "action": "jam"}`,
		utf16,
	} {
		var v *liveness.Violation
		if err := replay(m, trace); !errors.As(err, &v) || v.Step != 4 || !v.Allowed {
			t.Errorf("%q: got %v, want a violation at the jam", trace, err)
		}
	}
	if n, err := m.Replay("trace", strings.NewReader("open\nshut\nopen\n")); n != 3 || err != nil {
		t.Errorf("got %d actions and %v", n, err)
	}
}

func TestBadTraces(t *testing.T) {
	m := monitor(t, door, hide(), "G F open")
	for trace, want := range map[string]string{
		"# nothing\n":                     "trace: the trace has no actions",
		"open\n\nshot":                    "trace:3: action 2, shot: the model has no such action; did you mean shut?",
		"open\nopen":                      "does not allow this here, only [jam, shut]",
		"open\n\x1b[2J":                   `"\x1b[2J"`,
		"open\n{\"action\": \"sh":         "trace:2: the line is not one whole JSON object",
		`{"name": "open"}`:                `needs a key "action"`,
		`{"action": "open", "params": 3}`: `"params" must be an object`,
		`{"action": null}`:                `needs a key "action"`,
		`[{"action": "open"}]`:            "no array",
		"```text\nopen\n```":              "trace:1: ``` is a fence of Markdown",
		`"open","shut"`:                   "one JSON string",
		"# caf\xe9\nopen(n=\"\xe9\")":     `trace:2: "open(n=\"\xe9\")" is not UTF-8`,
		`{"action": "open", "log": "` + "\xe9\"}\n{\"action\": \"\xe9\"}": `trace:2: "\"\xe9\"" is not UTF-8`,
		"open(n=1), jam":           "must end with )",
		"\x7fELF\x02\x01\x00\x00a": "not text",
	} {
		wantError(t, replay(m, trace), want)
	}
}

func TestMonitorMatchesParameters(t *testing.T) {
	m := monitor(t, system("0 put(n=1) 0; 0 put(n=2) 1; 0 get 0; 1 put(n=1) 1"), hide(), "G F get")
	wantError(t, replay(m, "put(n=1)\nput(n=2)"), "action 2, put(n=2): the model allows this")
	wantError(t, replay(m, "put(n=9)"), "the model does not allow this here")
	if err := replay(m, "put\nget"); err != nil {
		t.Error(err)
	}
}

func TestAViolationLastsUntilReset(t *testing.T) {
	m := monitor(t, door, hide(), "G F open")
	wantError(t, m.Observe("shut"), "action 1, shut")
	wantError(t, m.Observe("open"), "action 1, shut")
	m.Reset()
	if m.Observe("open") != nil {
		t.Error("the violation outlasts Reset")
	}
}

func TestThrough(t *testing.T) {
	m := monitor(t, door, hide("shut"), "G F open")
	detailed, err := m.Through(liveness.Abstraction{Hide: []string{"log"}, Rename: map[string]string{"slam": "shut", "rust": "jam"}})
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, replay(detailed, "log\nopen\nslam\nopen\nlog\nrust"), "action 6, rust: the model allows this")
	wantError(t, replay(m, "log"), "no such action")
	if notes := strings.Join(detailed.Notes(), ""); !strings.Contains(notes, "assumed") {
		t.Errorf("got notes %q", notes)
	}
	_, err = m.Through(liveness.Abstraction{Rename: map[string]string{"rust": "jamm"}})
	wantError(t, err, "did you mean jam?")
}

func TestNoMonitorForAHopelessProperty(t *testing.T) {
	_, err := explore(t, door, hide()).Monitor(t.Context(), "F oil")
	wantError(t, err, `every trace would fail; the property names "oil", which never happens`)
}

type hiding struct{ declared }

func (hiding) Hidden() []string { return []string{"jam"} }

func TestHiddenActionsMustBeHidden(t *testing.T) {
	_, err := explore(t, hiding{door}, hide()).Monitor(t.Context(), "G F open")
	wantError(t, err, "must hide [jam]")
	m := monitor(t, hiding{door}, hide("jam"), "G F open")
	wantError(t, replay(m, "open\npush"), "action 2, push: the model allows this")
}

func TestParametersInAnyForm(t *testing.T) {
	m := monitor(t, lts{[]int{0}, []arrow{
		{0, `put(key="a, b", n=1)`, 0}, {0, `put(key="a, b", n=2)`, 1}, {0, `put(key="c", n=2)`, 0}, {0, "get", 0},
	}}, hide(), "G F get")
	for line, fails := range map[string]bool{
		`put( n = 2,key="a, b" )`:      true,
		`put(key="a, b", n=2, at=7.5)`: true,
		`{"action": "put", "params": {"n": 2, "key": "a,\u0020b", "tags": [1, 2]}}`: true,
		`put(n=2)`:                        false,
		`put(n=2, key=c)`:                 false,
		`put(n=2, key='c')`:               false,
		`put(key="a, b", n=9)`:            true,
		`put(key="c", n=1)`:               true,
		`{"action": "put", "params": []}`: false,
	} {
		if err := replay(m, line); (err != nil) != fails {
			t.Errorf("%s gives %v", line, err)
		}
	}
}
