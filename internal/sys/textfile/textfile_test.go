package textfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"":                              "",
		"a":                             "a",
		"a\nb":                          "a\nb",
		"\ufeffa\r\nb\rc\r\r\n\x1a":     "a\nb\nc\n",
		"\xff\xfe":                      "",
		"\xff\xfea\x00\r\x00\n\x00":     "a\n",
		"\xfe\xff\x00a\x00\xe9":         "aé",
		"\xfe\xff\x00a\xd8\x3c\xdf\xb2": "a🎲",
		"\xff\xfea\x00b":                "a\ufffd",
		"a\x00\xe9\x00":                 "a\x00\xe9\x00", // without a mark, nothing is guessed
		"// caf\xe9":                    "// caf\xe9",
		"\ufeff// caf\xe9":              "// caf\xe9",
	} {
		if got := Decode([]byte(saved)); got != want {
			t.Errorf("Decode(%q) = %q, want %q", saved, got, want)
		}
	}
}

func TestDecodeLongFiles(t *testing.T) {
	const n = 10_000
	for mark, die := range map[string]string{"": "a🎲", "\ufeff": "a🎲", "\xfe\xff": "\x00a\xd8\x3c\xdf\xb2"} {
		if got := Decode([]byte(mark + strings.Repeat(die, n))); got != strings.Repeat("a🎲", n) {
			t.Errorf("after the mark %q, got %d bytes: %.20q", mark, len(got), got)
		}
	}
}

func TestCheckAll(t *testing.T) {
	for text, want := range map[string]string{
		"thé \ufffd\n":       "<nil>",
		"a\nun caf\xe9 noir": `line 2: "caf\xe9" is not UTF-8; save the file as UTF-8`,
		"\xa0":               `line 1: "\xa0" is not UTF-8; save the file as UTF-8`,
		"a\x00\n\x00":        "line 1: a NUL byte is not text; save the file as UTF-8",
	} {
		if got := fmt.Sprint(CheckAll(text)); got != want {
			t.Errorf("CheckAll(%q) = %s, want %s", text, got, want)
		}
	}
}
