package show

import (
	"fmt"
	"regexp"
	"strings"
)

// Command joins words into one line that a POSIX shell splits into the same words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Word(word)
		if i == 0 && quoted[i] == word && strings.Contains(word, "=") { // it would be an assignment
			quoted[i] = "'" + word + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var plainWord = regexp.MustCompile(`^[\w./-][\w./,:=+@-]*$`)

// Word makes text one word of a POSIX shell, on one line.
func Word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	if prints(text) {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	var b strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return "$'" + b.String() + "'"
}
