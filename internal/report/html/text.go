package html

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The most characters that are shown of one string.
const longestLine, longestBlock = 1000, 20_000

// visible spells out what would be unseen or would reorder its neighbours, as a
// Go literal does, and clips a long text.
func visible(text string, most int) string {
	var b strings.Builder
	for shown := 0; text != ""; shown++ {
		if shown == most {
			fmt.Fprintf(&b, "… (%d more bytes)", len(text))
			break
		}
		r, size := utf8.DecodeRuneInString(text)
		if r == '\n' || r == '\t' || strconv.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return b.String()
}

// shorten fits a label to a drawing. It keeps both ends, since labels often share one.
func shorten(text string, most int) string {
	runes := []rune(visible(text, longestBlock))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
}
