// Package show writes values for a person at a terminal. A user's text stays text: it can
// neither steer the terminal nor change the meaning of a command.
package show

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape makes text safe to show on one line of a terminal. Text that is empty,
// or has a space at either end or a character that does not print, comes back
// as a Go string literal, and any other unchanged.
func Escape(text string) string {
	if text == "" || text != strings.TrimSpace(text) {
		return strconv.QuoteToGraphic(text)
	}
	return Printable(text)
}

// Printable is Escape for a part of a line, which may be empty or begin with a space.
func Printable(text string) string {
	if !prints(text) {
		return strconv.QuoteToGraphic(text)
	}
	return text
}

func prints(text string) bool {
	plain := 0
	for plain < len(text) && text[plain]-' ' <= '~'-' ' { // an export asks this of millions of outcomes
		plain++
	}
	text = text[plain:]
	return text == "" || utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) })
}

// Count writes a number with its noun, as in "1 state" or "2 states".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Float writes the shortest decimal that reads back as x, or "inf".
func Float(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Table aligns columns. A very long cell overflows, and widens no other row.
func Table(b *strings.Builder, indent string, rows [][]string) {
	const widest = 72
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			if width := utf8.RuneCountInString(cell); width <= widest {
				widths[i] = max(widths[i], width)
			}
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			line += fmt.Sprintf("%-*s  ", widths[i], cell)
		}
		b.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
