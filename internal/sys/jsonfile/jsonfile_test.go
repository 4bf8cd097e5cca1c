package jsonfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type level int

func (*level) UnmarshalText(text []byte) error {
	if string(text) != "MUST" {
		return errors.New("the level is not MUST")
	}
	return nil
}

type document struct {
	Rows []struct {
		Name  string `json:"name"`
		Count int    `json:"count"`
		Level level  `json:"level"`
	} `json:"rows"`
}

func TestLineAndCause(t *testing.T) {
	for row, want := range map[string]string{
		`{"name": "b",` + "\n}": "line 3 is not JSON: a comma must not come before }",
		`{"name": "b" "count"}`: "line 3 is not JSON: a comma or a colon is missing",
		`{"name": 'b'}`:         "line 3 is not JSON: a string needs straight double quotes",
		`{“name”: 1}`:           "line 3 is not JSON: a string needs straight double quotes",
		`{name: 1}`:             "line 3 is not JSON: name is not a number, true, false or null",
		`{"name": trueish}`:     "line 3 is not JSON: trueish is not a number",
		`{"name": nil}`:         "line 3 is not JSON: nil is not a number",
		`{"count": 01}`:         "line 3 is not JSON: 01 is not a number",
		"```json":               "line 3 is not JSON: ``` is a fence of Markdown",
		`// a remark`:           "line 3 is not JSON: JSON has no comments",
		`{"name": "b}`:          "line 3 is not JSON: a string has no closing quote",
		`{"name": "C:\dir"}`:    "line 3 is not JSON: a backslash in a string",
		"{\"name\": \"a\tb\"}":  `line 3 is not JSON: a string cannot hold the character '\t'`,
		`{"name"; 1}`:           "line 3 is not JSON: ';' is out of place",
		`{}]} {`:                "line 3 is not JSON: more text follows the end",
		`{"name": 7}`:           `line 3: a value of "name" cannot be of the type number; it must be a string`,
		`{"count": 1.5}`:        `line 3: a value of "count" cannot be 1.5; it must be a whole number`,
		"{\"count\":\n[\n1]}":   `line 4: a value of "count" cannot be of the type array; it must be a whole number`,
		`{"level": "MAY"}`:      "line 3: the level is not MUST",
	} {
		text := "{\"rows\": [\n{\"name\": \"a\\\"\", \"level\": \"MUST\"},\n" + row + "\n,{}\n]}\n"
		if err := Unmarshal([]byte(text), new(document)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", row, err, want)
		}
	}
	for text, want := range map[string]string{
		" \n":                "line 1 is not JSON: the text is empty",
		"{\n\"rows\": [\n\n": "line 2 is not JSON: the text ends before",
		"\n[]":               "line 2: the value cannot be of the type array; it must be an object",
	} {
		if err := Unmarshal([]byte(text), new(document)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnyDamageGetsALine(t *testing.T) {
	const sound = "{\"rows\": [\n{\"name\": \"é\\n\", \"count\": 12,\n\"level\": \"MUST\"}\n]}\n"
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(sound)).Draw(t, "from")
		to := rapid.IntRange(from, len(sound)).Draw(t, "to")
		text := sound[:from] + string(rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "insert")) + sound[to:]
		err := Unmarshal([]byte(text), new(document))
		if err == nil {
			return
		}
		mistake, ok := errors.AsType[*Error](err)
		if !ok || mistake.Line < 1 || mistake.Line > 1+strings.Count(text, "\n") || strings.Contains(mistake.Cause, "json:") {
			t.Fatalf("%q gives %v", text, err)
		}
	})
}
