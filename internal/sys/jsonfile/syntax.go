package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/odds/odds/internal/lazyregexp"
)

const space = " \t\r\n"

var (
	wholeStrings = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)
	lastWord     = lazyregexp.New(`[\pL\pN_.+-]*$`)
	firstWord    = lazyregexp.New(`^[\pL\pN_.+-]*`)
)

// explainSyntax returns where the mistake is, and what it is.
func explainSyntax(data []byte, syntax *json.SyntaxError) (at int, cause string) {
	content := bytes.TrimRight(data, space)
	if len(content) == 0 {
		return 0, "the text is empty"
	}
	if strings.Contains(syntax.Error(), "unexpected end") {
		return len(content), "the text ends before its brackets or quotes are closed"
	}
	at = min(max(0, int(syntax.Offset)-1), len(data)-1)
	if _, size := utf8.DecodeLastRune(data[:at+1]); size > 1 { // from Go 1.27 the offset is past a whole character
		at -= size - 1
	}
	line := data[bytes.LastIndexByte(data[:at], '\n')+1 : at]
	found, _ := utf8.DecodeRune(data[at:])
	if bytes.Count(wholeStrings().ReplaceAll(line, nil), []byte(`"`)) > 0 {
		return at, explainInString(found)
	}
	before := bytes.TrimRight(data[:at], space)
	word := string(lastWord().Find(line[max(0, len(line)-40):])) + string(firstWord().Find(data[at:min(len(data), at+40)]))
	switch {
	case found == '/' || found == '#':
		return at, "JSON has no comments"
	case bytes.HasPrefix(data[at:], []byte("```")):
		return at, "``` is a fence of Markdown; delete the line"
	case strings.ContainsRune("'`‘’“”„", found):
		return at, fmt.Sprintf(`a string needs straight double quotes, ", and not %c`, found)
	case json.Valid(before):
		return at, "more text follows the end of the value"
	case strings.ContainsRune("}]", found) && bytes.HasSuffix(before, []byte(",")):
		return len(before), fmt.Sprintf("a comma must not come before %c", found)
	case word != "" && !json.Valid([]byte(word)):
		return at, fmt.Sprintf("%s is not a number, true, false or null; a string needs double quotes", word)
	case (word != "" || strings.ContainsRune(`"{[`, found)) && len(before) > 0 && !strings.ContainsRune("{[,:", rune(before[len(before)-1])):
		return at, "a comma or a colon is missing"
	case found == utf8.RuneError:
		return at, "it has a byte that is not UTF-8"
	}
	return at, fmt.Sprintf("%q is out of place", found)
}

func explainInString(found rune) string {
	switch {
	case found == '\n' || found == '\r':
		return "a string has no closing quote"
	case found < ' ':
		return fmt.Sprintf("a string cannot hold the character %q as it is", found)
	}
	return `a backslash in a string must begin an escape such as \n; for the character itself, write \\`
}
