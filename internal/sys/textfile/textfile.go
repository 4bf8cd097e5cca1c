// Package textfile turns a file as people save it into plain text.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	lineEnds      = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	noBreakSpaces = strings.NewReplacer("\u00a0", " ", "\u2007", " ", "\u202f", " ")
)

// ReadFile is [os.ReadFile], but stops one byte past limit. So the caller can refuse a file
// that is too long, even one that never ends.
func ReadFile(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// Decode returns the text of a file in UTF-8, or in UTF-16 with a byte-order mark.
// The text has "\n" for every line end, and no byte-order mark or DOS end-of-file mark.
//
// Bytes that are not UTF-8 are kept, since they do no harm in a comment. A reader
// calls [Check] on the parts that matter.
func Decode(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data)) // these decoders never fail
	text = strings.TrimSuffix(strings.TrimLeft(text, "\ufeff"), "\x1a")
	if strings.Contains(text, "\r") {
		return lineEnds.Replace(text)
	}
	return text
}

// PlainSpaces gives an ordinary space for each no-break one, which text copied from a page holds.
func PlainSpaces(text string) string { return noBreakSpaces.Replace(text) }

// Check returns an error unless a part of a decoded file is text in UTF-8.
func Check(part string) error {
	if strings.Contains(part, "\x00") {
		return errors.New("a NUL byte is not text; save the file as UTF-8")
	}
	if utf8.ValidString(part) {
		return nil
	}
	words := strings.Fields(part)
	for utf8.ValidString(words[0]) {
		words = words[1:]
	}
	return fmt.Errorf("%.60q is not UTF-8; save the file as UTF-8", words[0])
}

// CheckAll is [Check] for a file in which every byte matters. The error names the line.
func CheckAll(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := Check(line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}
