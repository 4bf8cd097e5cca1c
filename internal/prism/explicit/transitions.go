package explicit

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/internal/logic/source"
)

// maxIsolated is how many more states a header may claim than its transitions
// could mention, so that memory stays in proportion to the file.
const maxIsolated = 1 << 16

// A transition is a line of the .tra file.
type transition struct {
	source, target int32
	probability    int32 // in the table of numbers
	action         int32 // in Chain.actions; 0 for none
	line           int32
}

// A numberTable parses each distinct spelling once.
type numberTable struct {
	index  map[string]int32
	texts  []string
	values []number.Real
}

func (t *numberTable) read(r *reader, text, what string) (int32, error) {
	if i, ok := t.index[text]; ok {
		return i, nil
	}
	value, ok := number.Parse(text)
	switch {
	case !ok && strings.Contains(text, ",") && text[0] != '[':
		return 0, r.Errorf("the %s %q has a comma; write a decimal point", what, source.Abridge(text))
	case !ok:
		return 0, r.Errorf("the %s %q is not a decimal or a fraction of up to 19,000 digits", what, source.Abridge(text))
	case value.Sign() < 0:
		return 0, r.Errorf("the %s %s is negative", what, source.Abridge(text))
	}
	if t.index == nil {
		t.index = map[string]int32{}
	}
	t.index[text] = int32(len(t.values))
	t.texts, t.values = append(t.texts, text), append(t.values, value)
	return t.index[text], nil
}

func (c *Chain) readTransitions(r *reader) error {
	states, count, err := r.header(`"states transitions"`)
	if err != nil {
		return err
	}
	header := r.Line
	for _, comment := range r.comments {
		if kind, ok := strings.CutPrefix(comment, "Transitions ("); ok && !strings.HasPrefix(kind, "DTMC)") {
			return r.Errorf("the file is headed %q, but only a DTMC can be checked", source.Abridge(comment))
		}
	}
	if states == 0 {
		return r.Errorf("the chain has no state")
	} else if states-maxIsolated > 2*count {
		return r.Errorf("the header claims %d states, far more than its %d transitions can mention", states, count)
	}
	const shortestLine = len("0 0 1\n")
	c.transitions = make([]transition, 0, min(count, len(r.rest)/shortestLine+1))
	var numbers numberTable
	actions := map[string]int32{"": 0}
	for c.actions = []string{""}; r.next(); {
		t, err := c.readTransition(r, states, &numbers, actions)
		if err != nil {
			return err
		}
		if t.source < 0 {
			c.first = -1
		}
		c.transitions = append(c.transitions, t)
	}
	if len(c.transitions) != count {
		return header.Errorf("the header claims %d transitions, but the file has %d", count, len(c.transitions))
	}
	if err := c.sortRows(states); err != nil {
		return err
	}
	return c.distribute(&numbers)
}

func (c *Chain) readTransition(r *reader, states int, numbers *numberTable, actions map[string]int32) (t transition, err error) {
	fields := r.split(r.text)
	if len(fields) < 3 || len(fields) > 4 || len(fields) == 4 && !isIdentifier(fields[3]) {
		return t, r.malformed(`"source target probability", and perhaps an action`)
	}
	from, err := r.stateNumber(fields[0], -1, states-1)
	if err != nil {
		return t, err
	}
	to, err := r.stateNumber(fields[1], -1, states-1)
	if err != nil {
		return t, err
	}
	t = transition{source: int32(from), target: int32(to), line: int32(r.Number)}
	if len(fields) == 4 {
		t.action = actions[fields[3]]
		if t.action == 0 {
			t.action = int32(len(c.actions))
			actions[fields[3]], c.actions = t.action, append(c.actions, strings.Clone(fields[3]))
		}
	}
	t.probability, err = numbers.read(r, fields[2], "probability")
	return t, err
}

func (c *Chain) lineOf(t transition) source.Line {
	return source.Line{File: c.file, Number: int(t.line)}
}

// sortRows numbers states from 0, and orders transitions by source and target.
func (c *Chain) sortRows(states int) error {
	c.rowStart = make([]int32, states+1)
	for i := range c.transitions {
		t := &c.transitions[i]
		for _, end := range [...]*int32{&t.source, &t.target} {
			if n, last := int(*end), states-1+c.first; n < c.first || n > last {
				return outOfRange(c.lineOf(*t), n, c.first, last)
			}
			*end -= int32(c.first)
		}
		c.rowStart[t.source+1]++
	}
	for state := range states {
		c.rowStart[state+1] += c.rowStart[state]
	}
	slices.SortFunc(c.transitions, func(a, b transition) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target), cmp.Compare(a.line, b.line))
	})
	return nil
}

// distribute checks every row. Rows that list the same probabilities share the work.
func (c *Chain) distribute(numbers *numberTable) error {
	c.rows = make([]number.Distribution, c.States())
	known := map[string]number.Distribution{}
	var key []byte
	var notes source.Remarks
	var empty []int
	for state := range c.rows {
		row := c.row(state)
		if len(row) == 0 {
			empty = append(empty, state)
			continue
		}
		key = key[:0]
		for _, t := range row {
			key = binary.AppendUvarint(key, uint64(t.probability))
		}
		c.rows[state] = known[string(key)]
		if c.rows[state] != nil {
			continue
		}
		line := c.lineOf(slices.MinFunc(row, func(a, b transition) int { return cmp.Compare(a.line, b.line) }))
		d, note, err := numbers.distribute(row)
		if err != nil {
			return line.Errorf("out of state %d, %w", state+c.first, err)
		} else if note != "" {
			notes.Add(line, fmt.Sprintf("out of state %d, and in every equal row, %s", state+c.first, note))
		}
		c.rows[state], known[string(key)] = d, d
	}
	c.notes = notes.List()
	if len(empty) > 0 {
		c.notes = append(c.notes, fmt.Sprintf(`%s: %d of the states, such as %d, had no row; each has a self-loop and the label "deadlock"`, c.file, len(empty), empty[0]+c.first))
	}
	return nil
}

// distribute takes a row that misses 1 for the fractions that its decimals were
// rounded from, if those sum to 1: three times 0.3333333333333333 is thirds.
func (t *numberTable) distribute(row []transition) (number.Distribution, string, error) {
	values := make([]number.Real, len(row))
	for i := range row {
		values[i] = t.values[row[i].probability]
	}
	d, note, err := number.Distribute(values)
	if err != nil || number.Sum(values) == number.Int(1) {
		return d, note, err
	}
	for i := range row {
		values[i] = number.Unround(t.texts[row[i].probability])
	}
	if number.Sum(values) != number.Int(1) {
		return d, note, nil
	}
	d, _, err = number.Distribute(values)
	if note != "" {
		note = "the decimals do not sum to 1, and were read as the simple fractions that do"
	}
	return d, note, err
}
