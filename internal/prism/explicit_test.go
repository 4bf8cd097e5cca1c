package prism_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/odds/odds/internal/prism"
	"github.com/odds/odds/label"
)

// The explicit files in testdata are what PRISM built from the models beside them.
func TestModelsMatchPRISMsExports(t *testing.T) {
	for _, name := range []string{"bsccs", "die", "queue", "ring", "ruin"} {
		built, rewards := fromFile(t, "testdata/"+name+".prism")
		read, readRewards := fromFile(t, "testdata/"+name+".tra")
		wantEqual(t, len(readRewards), len(rewards))
		if got, want := built.rounded(rewards), read.rounded(rewards); !maps.Equal(got, want) {
			t.Errorf("%s:\ngot  %v\nwant %v", name, got, want)
		}
		for i, state := range read.InitialStates(read.graph) {
			wantEqual(t, fmt.Sprint(state, ":", built.name(i)), read.name(state))
		}
	}
}

func TestRepeatedPairsAdd(t *testing.T) {
	merged := fromText(t, string(sample(t, "queue.prism")))
	split, _ := fromFile(t, "testdata/queue_actions.tra")
	if got, want := split.rounded(nil), merged.rounded(nil); !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	wantEqual(t, fmt.Sprint(split.Explain(split.bytes(1), split.bytes(1))),
		"[testdata/queue_actions.tra:5: [arrive] testdata/queue_actions.tra:6: [repair]]")

	e, _ := fromFile(t, save(t, map[string]string{".tra": "1 2\n0 0 1/4 a\n0 0 3/4 b", ".trew": "1 2\n0 0 0\n0 0 5"}))
	wantEqual(t, e.row(0), "0:(x=0) 1/4; 0:(x=0) 3/4 $5")
}

func TestNumberedRewards(t *testing.T) {
	_, rewards := fromFile(t, "testdata/die.tra")
	wantEqual(t, fmt.Sprint(rewards), "[{flips false true} {face true false}]")
	_, rewards = fromFile(t, save(t, map[string]string{".tra": "1 1\n0 0 1", "1.tra": "2 0", "1.srew": "2 0"}))
	wantEqual(t, len(rewards), 0)
}

func TestEveryStateKeepsItsNumber(t *testing.T) {
	e, _ := fromFile(t, save(t, map[string]string{".tra": "4 3\n2 0 1\n1 3 0\n1 2 1", ".lab": "0=\"init\"\n2: 0"}))
	for state, want := range []string{"0:(x=0) 1", "2:(x=2) 1", "0:(x=0) 1", "3:(x=3) 1"} {
		wantEqual(t, e.row(state), want)
		wantEqual(t, e.Holds(label.Deadlock, e.bytes(state)), state%3 == 0)
		wantEqual(t, show(e.Value("x", e.bytes(state))), fmt.Sprint(state))
	}
	start, err := e.Start()
	wantEqual(t, fmt.Sprint(e.InitialStates(e.graph), e.Describe(start), err, len(e.Notes())), "[2]2:(x=2)<nil> 1")
}

func TestJPFsNumbering(t *testing.T) {
	e, _ := fromFile(t, save(t, map[string]string{
		".tra": "3 4\n-1 0 1.0\n0 1 0.5\n1 1 1.0\n0 0 5.0E-1\n",
		".lab": "0=\"init\" 1=\"end\"\n-1: 0\n1: 1\n",
	}))
	wantEqual(t, e.name(0)+" "+e.row(1), "-1:(x=-1) 0:(x=0) 1/2; 1:(x=1) 1/2")
	wantEqual(t, fmt.Sprint(e.InitialStates(e.graph), e.Holds("end", e.bytes(2)), e.Holds("end", e.bytes(1))), "[0] true false")
}

func TestRoundedRows(t *testing.T) {
	for _, test := range []struct {
		first, second, want string
		notes               int
	}{
		{"0.1428571428571428", "0.8571428571428571", "476190476190476/3333333333333333", 0}, // not quite sevenths
		{"0.14285714285714285714", "0.85714285714285714286", "7142857142857142857/50000000000000000000", 0},
		{"0.3333333333333333", "0.66666666666666666667", "1/3", 0},
		{"0.333333333333", "0.6666666666666667", "1/3", 1},
		{"0.499999", "0.499999", "1/2", 1},
	} {
		e, _ := fromFile(t, save(t, map[string]string{".tra": "2 3\n0 0 " + test.first + "\n0 1 " + test.second + "\n1 1 1"}))
		got, _, _ := strings.Cut(e.row(0), ";")
		wantEqual(t, got, "0:(x=0) "+test.want)
		wantEqual(t, len(e.Notes()), test.notes)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	for name, change := range map[string]func(string) string{
		"CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "tabs": replace(" ", "\t "), "blank lines": replace("\n", "\n \n"),
		"Latin-1 comments": replace("\n", " // caf\xe9\n"), "no last line end": strings.TrimSpace,
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"UTF-16": func(text string) string {
			var data []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
				data = append(data, byte(unit), byte(unit>>8))
			}
			return string(data)
		},
	} {
		files := map[string]string{}
		for _, suffix := range []string{".prism", ".tra", ".sta", ".lab", ".srew", ".trew"} {
			text, err := os.ReadFile("testdata/bsccs" + suffix)
			if err != nil {
				t.Fatal(err)
			}
			files[suffix] = change(string(text))
		}
		base := strings.TrimSuffix(save(t, files), ".tra")
		for _, suffix := range []string{".prism", ".tra"} {
			clean, rewards := fromFile(t, "testdata/bsccs"+suffix)
			saved, savedRewards := fromFile(t, base+suffix)
			if !prism.IsModel(base+suffix) || savedRewards[0] != rewards[0] || !maps.Equal(saved.rounded(rewards), clean.rounded(rewards)) {
				t.Errorf("the %s file reads differently with %s", suffix, name)
			}
		}
	}
}
