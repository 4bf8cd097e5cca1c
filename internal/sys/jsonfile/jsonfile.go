// Package jsonfile decodes JSON that people may have written or damaged. An error
// gives the line, and the cause in the file's terms and not in Go's.
package jsonfile

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sort"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
)

// An Error is a mistake in a file.
type Error struct {
	Line   int
	Cause  string
	Syntax bool // the text is not JSON at all
}

func (e *Error) Error() string {
	if e.Syntax {
		return fmt.Sprintf("line %d is not JSON: %s", e.Line, e.Cause)
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Unmarshal is [json.Unmarshal], but its error is an [*Error].
func Unmarshal[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at, cause := explainSyntax(data, syntax)
		return &Error{Line: lineAt(data, at), Cause: cause, Syntax: true}
	}
	// The error of a type that decodes itself has no offset, or one into its own part of
	// the text. So this looks for the shortest beginning of the file that fails.
	var ends []int
	end := 0
	for line := range bytes.Lines(data) {
		end += len(line)
		ends = append(ends, end)
	}
	first := sort.Search(len(ends)-1, func(line int) bool {
		failure := json.Unmarshal(closed(data, ends[line]), new(T))
		if failure != nil {
			err = failure
		}
		return failure != nil
	})
	return &Error{Line: first + 1, Cause: explainValue(err)}
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// closed cuts valid JSON after its last value that ends by limit, and closes the brackets.
func closed(data []byte, limit int) []byte {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var closers []byte
	end, afterKey := 0, false
	for {
		token, err := decoder.Token()
		if err != nil || decoder.InputOffset() > int64(limit) {
			break
		}
		isKey := false
		switch token {
		case json.Delim('{'):
			closers = append(closers, '}')
		case json.Delim('['):
			closers = append(closers, ']')
		case json.Delim('}'), json.Delim(']'):
			closers = closers[:len(closers)-1]
		default:
			isKey = !afterKey && bytes.HasSuffix(closers, []byte("}"))
		}
		afterKey = isKey
		if !isKey {
			end = int(decoder.InputOffset())
		}
	}
	if end == 0 {
		return []byte("null")
	}
	slices.Reverse(closers)
	return slices.Concat(data[:end], closers)
}

// lastKey finds the key in the path of a field. The rest of a path may name Go's embedded
// structs, and from Go 1.27 it has the indices of arrays.
var lastKey = lazyregexp.New(`([^.]*?)(\.\d+)*$`)

func explainValue(err error) string {
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return strings.TrimPrefix(err.Error(), "math/big: ")
	}
	field := "the value"
	if key := lastKey().FindStringSubmatch(mistyped.Field)[1]; key != "" {
		field = fmt.Sprintf("a value of %q", key)
	}
	if number, ok := strings.CutPrefix(mistyped.Value, "number "); ok {
		return fmt.Sprintf("%s cannot be %.40s; it must be %s that is not too large", field, number, noun(mistyped.Type))
	}
	return fmt.Sprintf("%s cannot be of the type %s; it must be %s", field, mistyped.Value, noun(mistyped.Type))
}

func noun(t reflect.Type) string {
	switch value := reflect.Zero(t); {
	case reflect.PointerTo(t).Implements(textType), t.Implements(textType), t.Kind() == reflect.String:
		return "a string in quotes"
	case value.CanInt() || value.CanUint():
		return "a whole number"
	case value.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "an array"
	}
	return "an object"
}

var textType = reflect.TypeFor[encoding.TextUnmarshaler]()
