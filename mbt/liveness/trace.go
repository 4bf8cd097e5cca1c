package liveness

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/sys/jsonfile"
	"github.com/odds/odds/internal/sys/textfile"
)

const maxTraceBytes = 256 << 20

// Replay resets the monitor, and has it observe a recorded trace. Each line is an
// action, or a JSON object with the keys "action" and perhaps "params". Blank lines,
// and those that begin with # or //, are skipped.
//
// It returns the number of actions observed. An error gives the file's name and
// the line, and wraps a *Violation if the monitor failed the trace.
func (m *Monitor) Replay(name string, trace io.Reader) (actions int, err error) {
	m.Reset()
	data, err := io.ReadAll(io.LimitReader(trace, maxTraceBytes+1))
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s: %w", name, err)
	case len(data) > maxTraceBytes:
		return 0, fmt.Errorf("%s: a trace may have %d MiB; give a longer one to Observe, an action at a time", name, maxTraceBytes>>20)
	}
	number := 0
	for line := range strings.Lines(textfile.Decode(data)) {
		number++
		// Files that were joined have a byte-order mark in the middle.
		line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF"))
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "//") {
			continue
		}
		action, err := actionOn(line)
		if err == nil {
			err = m.Observe(action)
		}
		if err != nil {
			return m.steps, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if m.steps == 0 {
		return 0, fmt.Errorf("%s: the trace has no actions", name)
	}
	return m.steps, nil
}

func actionOn(line string) (string, error) {
	const maxAction = 64 << 10
	if err := textfile.Check(line); err != nil && line[0] != '{' {
		return "", err
	}
	if strings.HasPrefix(line, "```") {
		return "", errors.New("``` is a fence of Markdown; delete the line")
	}
	action, params := line, ""
	switch line[0] {
	case '[':
		return "", errors.New("a trace has one action or one JSON object a line, and no array")
	case '"':
		if json.Unmarshal([]byte(line), &action) != nil {
			return "", errors.New("a line that begins with a quote must be one JSON string")
		}
	case '{':
		var object map[string]json.RawMessage
		if mistake, ok := errors.AsType[*jsonfile.Error](jsonfile.Unmarshal([]byte(line), &object)); ok {
			return "", cmp.Or(textfile.Check(line), errors.New("the line is not one whole JSON object: "+mistake.Cause))
		}
		if err := textfile.Check(string(object["action"]) + string(object["params"])); err != nil {
			return "", err
		}
		action = ""
		if json.Unmarshal(object["action"], &action) != nil || action == "" {
			return "", errors.New(`the object needs a key "action" that holds a name`)
		}
		spelled, err := spellParams(object["params"])
		if err != nil {
			return "", err
		}
		if isName(action) {
			params = spelled
		}
	}
	switch {
	case len(action) > maxAction:
		return "", fmt.Errorf("an action of %d bytes is too long; the limit is %d", len(action), maxAction)
	case strings.ContainsRune(action, 0):
		return "", errors.New("an action cannot hold a NUL")
	case nameOf(action) != action && !strings.HasSuffix(action, ")"):
		return "", errors.New("an action with parameters must end with )")
	}
	return action + params, nil
}

// spellParams writes a JSON object as an action's parameters. In some languages an empty one is [].
func spellParams(data []byte) (string, error) {
	var object map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &object) != nil && strings.Join(strings.Fields(string(data)), "") != "[]" {
		return "", errors.New(`"params" must be an object`)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(object)) {
		value, text := string(object[name]), ""
		if value[0] == '"' && json.Unmarshal(object[name], &text) == nil {
			value = strconv.Quote(text)
		} else if value[0] == '{' || value[0] == '[' {
			value = value[:1] + "..." + value[len(value)-1:] // only an ID admits it, whatever it holds
		}
		if name != "" && !strings.ContainsAny(name, "=, \t") {
			parts = append(parts, name+"="+value)
		}
	}
	if parts == nil {
		return "", nil
	}
	return "(" + strings.Join(parts, ", ") + ")", nil
}
