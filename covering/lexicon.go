package covering

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/odds/odds/internal/sys/textfile"
)

// A lexicon finds what a cell names: exactly if it can, and otherwise despite
// case, spaces, quotes and the spelling of numbers, as long as only one fits.
type lexicon struct{ exact, loose map[string]int }

func newLexicon(spellings [][]string) lexicon {
	l := lexicon{map[string]int{}, map[string]int{}}
	// Every first name outranks every alias, and every alias a defused name.
	claim := func(name string, i int) {
		if _, taken := l.exact[name]; !taken {
			l.exact[name] = i
		}
		l.addLoosely(name, i)
	}
	for i, names := range spellings {
		claim(names[0], i)
	}
	for _, spell := range []func(string) string{strings.Clone, defuse} {
		for i, names := range spellings {
			for _, name := range names {
				claim(spell(name), i)
			}
		}
	}
	return l
}

func (l lexicon) addLoosely(name string, i int) {
	if other, taken := l.loose[loosen(name)]; taken && other != i {
		i = -1
	}
	l.loose[loosen(name)] = i
}

func loosen(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' {
		text = strings.ReplaceAll(text[1:len(text)-1], `""`, `"`)
	}
	// Longer numbers may differ where a float64 does not.
	if number, err := strconv.ParseFloat(text, 64); err == nil && len(text) <= 15 && plainNumber.MatchString(text) {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return strings.ToUpper(norm.NFC.String(textfile.PlainSpaces(text)))
}

// find returns -1 if nothing fits.
func (l lexicon) find(cell string) int {
	for _, text := range []string{cell, strings.TrimSpace(cell)} {
		if i, ok := l.exact[text]; ok {
			return i
		}
	}
	if i, ok := l.loose[loosen(cell)]; ok {
		return i
	}
	return -1
}
