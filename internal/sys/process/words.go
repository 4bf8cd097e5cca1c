package process

import (
	"fmt"
	"strings"
	"unicode"
)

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
