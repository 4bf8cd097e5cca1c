package outcome

import (
	"regexp"
	"strings"
)

// Masked precedes a string of a detail in which question marks stand for random bytes.
const Masked = "random"

var (
	literal   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
	wideValue = regexp.MustCompile(`[\df]\.\.[-+\d]|` + Masked + `"`)
	// wideText also matches text that only looks like a range or a token.
	wideText = regexp.MustCompile(`(?s)\?.*\?.*\?|[\dA-Za-z]\.\.[-+\d]`)
)

const address = "0x?"

// StandsForMany reports whether a detail shows an address or a wide draw, and so
// hides which value it is. Of a panic it may say so wrongly.
func StandsForMany(detail string) bool {
	if IsCrash(detail) {
		return wideText.MatchString(detail) || strings.Contains(detail, address)
	}
	bare := withoutStrings(detail)
	return wideValue.MatchString(bare) || strings.Contains(bare, address)
}

func withoutStrings(detail string) string { return literal.ReplaceAllLiteralString(detail, `""`) }

// hidesWideDraw reports whether only the detail shows that an outcome is many values.
func (k Key) hidesWideDraw() bool {
	plain, detail := k.Texts()
	if !strings.Contains(detail, "..") && !strings.Contains(detail, Masked) { // nearly always
		return false
	}
	return wideValue.MatchString(withoutStrings(detail)) && !wideText.MatchString(strings.ReplaceAll(plain, address, ""))
}
