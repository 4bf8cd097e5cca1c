package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"go/format"
	"io"
	"strings"
)

// The writers here hold one scenario at a time, since all of them can make hundreds of megabytes.

// Spill writes text and empties it, once it is long.
func Spill(w io.Writer, text *strings.Builder) error {
	if text.Len() < 64<<10 {
		return nil
	}
	_, err := io.WriteString(w, text.String())
	text.Reset()
	return err
}

// WriteJSON writes an object on one line. Its key "scenarios" must hold an empty list, which
// is filled with n items.
func WriteJSON[O, I any](w io.Writer, object O, n int, item func(i int) I) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	const opening = `"scenarios":[`
	before, after, _ := bytes.Cut(bytes.Clone(text.Bytes()), []byte(opening))
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	_, _ = out.WriteString(string(before) + opening)
	for i := range n {
		text.Reset()
		if i > 0 {
			text.WriteByte(',')
		}
		if err := encoder.Encode(item(i)); err != nil {
			return err
		}
		_, _ = out.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
	}
	_, _ = out.Write(after)
	return out.Flush()
}

// ErrEmptyTest is the end of an error that says why there is no row.
var ErrEmptyTest = errors.New("a Go test would test nothing")

// GoRows is the line of a Go test in whose place [WriteGo] puts the rows, two tabs deep.
const GoRows = "\t\t// the scenarios\n"

// WriteGo formats a Go test and writes it. The rows must be formatted already.
func WriteGo(w io.Writer, source []byte, rows func(io.Writer)) error {
	source, err := format.Source(source)
	if err != nil {
		return err
	}
	before, after, _ := bytes.Cut(source, []byte(GoRows))
	out := bufio.NewWriter(w) // which keeps its first error for Flush
	_, _ = out.Write(before)
	rows(out)
	_, _ = out.Write(after)
	return out.Flush()
}
