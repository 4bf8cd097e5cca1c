package explicit

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic/source"
	"github.com/odds/odds/internal/sys/textfile"
	"github.com/odds/odds/label"
)

// state reads a state's number, as the files give it, and returns ours.
func (c *Chain) state(r *reader, field string) (int, error) {
	n, err := r.stateNumber(strings.TrimSpace(field), c.first, c.States()-1+c.first)
	return n - c.first, err
}

func (r *reader) tuple(text string) ([]string, bool) {
	text, opened := strings.CutPrefix(strings.TrimSpace(text), "(")
	text, closed := strings.CutSuffix(text, ")")
	r.fields = r.fields[:0]
	if strings.TrimSpace(text) != "" {
		for field := range strings.SplitSeq(text, ",") {
			r.fields = append(r.fields, strings.TrimSpace(field))
		}
	}
	return r.fields, opened && closed
}

func (c *Chain) readStates(r *reader) error {
	r.next()
	names, ok := r.tuple(r.text)
	if !ok {
		return r.malformed(`the variables, as in "(x,b)"`)
	}
	for i, name := range names {
		if _, twice := c.columns[name]; twice || !isIdentifier(name) {
			return r.Errorf("the variable %q is named twice, or is not an identifier", source.Abridge(name))
		}
		name = strings.Clone(name)
		c.columns[name], c.variables = i, append(c.variables, label.Variable{Name: name})
	}
	c.tuples = slices.Repeat([]int{-1}, c.States())
	for r.next() {
		field, rest, _ := strings.Cut(r.text, ":")
		values, ok := r.tuple(rest)
		if !ok {
			return r.malformed(`a state and its values, as in "0:(3,true)"`)
		} else if len(values) != len(c.variables) {
			return r.Errorf("the state has %d values for %d variables", len(values), len(c.variables))
		}
		state, err := c.state(r, field)
		if err != nil {
			return err
		} else if c.tuples[state] >= 0 {
			return r.Errorf("state %d is listed twice", state+c.first)
		}
		c.tuples[state] = len(c.values)
		for i, text := range values {
			if err := c.readValue(r, &c.variables[i], text); err != nil {
				return err
			}
		}
	}
	if missing := slices.Index(c.tuples, -1); missing >= 0 {
		return r.Errorf("the file ends without state %d, which %s has", missing+c.first, c.file)
	}
	return nil
}

func (c *Chain) readValue(r *reader, v *label.Variable, text string) error {
	kind, value := label.Bool, int64(0)
	if strings.EqualFold(text, "true") {
		value = 1
	} else if !strings.EqualFold(text, "false") {
		var err error
		if value, err = strconv.ParseInt(text, 10, 64); err != nil {
			return r.Errorf("the value %q of %s is neither a 64-bit integer nor a boolean", source.Abridge(text), v.Name)
		}
		kind = label.Int
	}
	if v.Kind != label.Absent && v.Kind != kind {
		return r.Errorf("%s is an integer in one state and a boolean in another", v.Name)
	}
	v.Kind, c.values = kind, append(c.values, value)
	return nil
}

var labelDeclaration = regexp.MustCompile(`^(\d+)\s*=\s*"([^"]+)"\s*`)

func (c *Chain) readLabels(r *reader) error {
	const form = `the labels, as in 0="init" 1="goal"`
	if !r.next() {
		return r.malformed(form)
	}
	if err := textfile.Check(r.text); err != nil {
		return r.Errorf("%w", err)
	}
	names := map[int]string{}
	for rest := r.text; rest != ""; {
		match := labelDeclaration.FindStringSubmatch(rest)
		if match == nil {
			return r.malformed(form)
		}
		index, err := strconv.Atoi(match[1])
		name := strings.Clone(match[2])
		if _, twice := c.labelled[name]; err != nil || twice || names[index] != "" {
			return r.Errorf("the label %s repeats a name or a number", source.Abridge(strings.TrimSpace(match[0])))
		}
		names[index], c.labelled[name], rest = name, nil, rest[len(match[0]):]
		if name != label.Init {
			c.labels = append(c.labels, name)
		}
	}
	for r.next() {
		field, rest, ok := strings.Cut(r.text, ":")
		if !ok {
			return r.malformed(`a state and its labels, as in "3: 0 2"`)
		}
		state, err := c.state(r, field)
		if err != nil {
			return err
		}
		for _, field := range r.split(rest) {
			index, err := strconv.Atoi(field)
			if err != nil || names[index] == "" {
				return r.Errorf("no label has the number %q", source.Abridge(field))
			}
			c.labelled[names[index]] = append(c.labelled[names[index]], int32(state))
		}
	}
	for name, states := range c.labelled {
		slices.Sort(states)
		c.labelled[name] = slices.Compact(states)
	}
	if states, declared := c.labelled[label.Init]; declared && len(states) == 0 {
		return r.Errorf(`no state has the label "init"`)
	} else if !declared && c.first == 0 {
		c.notes = append(c.notes, r.File+`: there is no label "init", so state 0 is initial`)
	}
	return nil
}
