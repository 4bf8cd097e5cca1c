package process

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var plainWord = regexp.MustCompile(`^[\w./-][\w./,:+@-]*$`)

// Line joins words into one line that a POSIX shell splits into the same words.
func Line(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	if utf8.ValidString(word) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	escaped := []byte("$'")
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			escaped = fmt.Appendf(escaped, `\%03o`, c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped) + "'"
}

// Split divides a line at the spaces outside single and double quotes. Nothing else is special.
func Split(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var open rune
	begun := false
	for _, r := range line + " " {
		switch {
		case open != 0 && r == open:
			open = 0
		case open == 0 && (r == '"' || r == '\''):
			open, begun = r, true
		case open != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if open != 0 || len(words) == 0 {
		return nil, fmt.Errorf("%q is empty, or has a quote that is not closed", line)
	}
	return words, nil
}
