package explicit

import (
	"math"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic/source"
	"github.com/odds/odds/internal/sys/textfile"
)

// A reader goes through the lines of a file that are neither blank nor comments.
type reader struct {
	source.Line
	rest     string
	text     string // of the line in hand
	fields   []string
	comments []string // those before the first line
	begun    bool
}

func newReader(file string, data []byte) *reader {
	return &reader{Line: source.Line{File: file}, rest: source.Decode(data)}
}

func (r *reader) next() bool {
	for r.rest != "" {
		r.Number++
		r.text, r.rest, _ = strings.Cut(r.rest, "\n")
		text, comment, found := strings.Cut(r.text, "#")
		if found && !r.begun {
			r.comments = append(r.comments, strings.Join(strings.Fields(comment), " "))
		}
		text, _, _ = strings.Cut(text, "//")
		r.text = strings.TrimSpace(text)
		if r.text != "" {
			r.begun = true
			return true
		}
	}
	r.text, r.Number = "", max(r.Number, 1)
	return false
}

func (r *reader) split(text string) []string {
	r.fields = r.fields[:0]
	for field := range strings.FieldsSeq(text) {
		r.fields = append(r.fields, field)
	}
	return r.fields
}

// Errorf reports a fault at the line in hand. Bytes that are not UTF-8 are the likelier cause.
func (r *reader) Errorf(format string, arguments ...any) error {
	if err := textfile.Check(r.text); err != nil {
		return r.Line.Errorf("%w", err)
	}
	return r.Line.Errorf(format, arguments...)
}

// malformed says how the line in hand should have looked.
func (r *reader) malformed(form string) error {
	if r.text == "" {
		return r.Errorf("the file is empty; expected %s", form)
	}
	return r.Errorf("expected %s, but found %q", form, source.Abridge(r.text))
}

// header reads the number of states and the number of lines to come.
func (r *reader) header(form string) (states, lines int, err error) {
	r.next()
	var counts []int
	for _, field := range r.split(r.text) {
		if strings.Trim(field, "0123456789") != "" {
			return 0, 0, r.malformed(form)
		}
		count, err := strconv.Atoi(field)
		if err != nil || count >= math.MaxInt32-1 {
			return 0, 0, r.Errorf("the header claims %s, but the limit on states and on transitions is %d", source.Abridge(field), math.MaxInt32-2)
		}
		counts = append(counts, count)
	}
	if len(counts) == 3 {
		return 0, 0, r.Errorf("a header of three numbers is an MDP's, and only Markov chains can be checked; expected %s", form)
	} else if len(counts) != 2 {
		return 0, 0, r.malformed(form)
	}
	return counts[0], counts[1], nil
}

// stateNumber reads a number that must lie in [low, high].
func (r *reader) stateNumber(field string, low, high int) (int, error) {
	n, err := strconv.Atoi(field)
	if err != nil {
		return 0, r.Errorf("%q is not a state's number", source.Abridge(field))
	}
	if n < low || n > high {
		return 0, outOfRange(r.Line, n, max(low, min(0, n)), high)
	}
	return n, nil
}

func outOfRange(line source.Line, n, low, high int) error {
	return line.Errorf("there is no state %d: the states are %d to %d", n, low, high)
}

func isIdentifier(name string) bool {
	for i, c := range name {
		if letter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'; !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
