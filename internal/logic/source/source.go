// Package source turns files as people save them into plain text, and keeps
// remarks about their lines.
package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/sys/textfile"
)

// Decode is [textfile.Decode], with a space for every no-break space.
func Decode(data []byte) string { return textfile.PlainSpaces(textfile.Decode(data)) }

// Abridge shortens text that is to be quoted in a message.
func Abridge(text string) string {
	const longest = 60
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}

// A Line is a place in a file.
type Line struct {
	File   string
	Number int
}

// LineAt returns the line that holds a position.
func LineAt(at lexer.Position) Line { return Line{at.Filename, at.Line} }

func (l Line) String() string { return fmt.Sprintf("%s:%d", l.File, l.Number) }

// Errorf returns an error that begins with the place.
func (l Line) Errorf(format string, arguments ...any) error {
	return fmt.Errorf("%s: %w", l, fmt.Errorf(format, arguments...))
}

// Remarks keeps the first remark about each line.
type Remarks struct {
	seen  map[Line]bool
	lines []Line
	texts []string
}

// Add records text, unless the line has a remark already.
func (r *Remarks) Add(line Line, text string) {
	if r.seen[line] {
		return
	}
	if r.seen == nil {
		r.seen = map[Line]bool{}
	}
	r.seen[line] = true
	r.lines, r.texts = append(r.lines, line), append(r.texts, line.String()+": "+text)
}

// Lines returns the lines that have a remark, in the order added.
func (r *Remarks) Lines() []Line { return r.lines }

// List returns the first few remarks, and then how many more there are.
func (r *Remarks) List() []string {
	const few = 5
	if len(r.texts) <= few+1 {
		return slices.Clone(r.texts)
	}
	return append(r.texts[:few:few], fmt.Sprintf("%d more lines are like those", len(r.texts)-few))
}
