package model

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

const clean = `classes 1
# Three kinds of group.
day: weekend = 1, 7 | weekday = 2..6
weight:
  light = -0.5..0.99
  heavy = 1..10, "a lot"
own, other:
  below = (0..9, {own}+1..10)
  level = (0..10, {own}),
    (none, none)
`

const cleanPoints = `day weekend: 1; 7
day weekday: 2; 6
weight light: -0.50; 0.99
weight heavy: 1; 10; "a lot"
own,other below: 0, 1; 0, 10; 9, 10
own,other level: 0, 0; 10, 10; none, none
`

func points(m *Model) (text string) {
	for _, g := range m.Groups {
		for _, c := range g.Classes {
			var keys []string
			for _, point := range c.Points {
				keys = append(keys, Key(point))
			}
			text += fmt.Sprintf("%s %s: %s\n", g.Name(), c.Name, strings.Join(keys, "; "))
		}
	}
	return text
}

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"BOM":              "\ufeff" + clean,
		"UTF-16LE":         wide("\ufeff"+replace("\n", "\r\n"), binary.LittleEndian),
		"UTF-16BE":         wide("\ufeff"+clean, binary.BigEndian),
		"Latin-1 comment":  replace("Three", "Tr\xe8s"),
		"no final newline": strings.TrimSpace(clean),
		"Ctrl-Z":           clean + "\x1a",
		"blank lines":      "\n# title\n" + replace("\n", " \t\n\n"),
		"comments":         replace("\n", " # why\n"),
		"no-break spaces":  replace(" = ", "\u00a0=\u00a0", ", ", ",\u00a0"),
		"no spaces":        replace(" = ", "=", ", ", ",", ": ", ":", " | ", "|"),
		"more spaces":      replace("..", " .. ", "+", " + ", ":", " :"),
		"word processor":   replace(`"a lot"`, "“a lot”", "..", "…", "-", "−"),
	} {
		if m, err := Parse("m", []byte(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := points(m); got != cleanPoints {
			t.Errorf("%s: got\n%swant\n%s", name, got, cleanPoints)
		}
	}
}

var badModels = map[string]string{
	"a: 1 | 2":                        `begins with the line "classes 1"`,
	"classes 2\nwhatever { }":         "not version 2",
	"classes 1":                       "at least one parameter",
	"classes 1\na:\nb: 1":             "m:2:1: a has no classes",
	"classes 1\na: 1\na: 2":           "m:3:1: parameter a is given twice",
	"classes 1\na: x = 1 | x = 2":     "class x is given twice",
	"classes 1\na: 0..5 | 5..9":       "classes 0..5 and 5..9 of a both hold 5",
	"classes 1\na: 3 | 0..9":          "both hold 3",
	"classes 1\na: 5..1":              "m:2:4: the range 5..1 is empty",
	"classes 1\na: a..z":              "the end of a range is a number",
	"classes 1\na: 01..12":            "leading zero",
	"classes 1\na: 0-539":             "write 0..539",
	"classes 1\na: 0..1,000":          "0..1,000 may be one number or two",
	"classes 1\na: 0,5..2":            "0,5 may be one number or two",
	"classes 1\na: 1,000":             "one number or two",
	"classes 1\na: 1; 2":              `m:2:5: unexpected ";"`,
	"classes 1\na: New York":          `unexpected "York"`,
	"classes 1\na: 1,":                "unexpected",
	"classes 1\na: 5#five":            "space before a comment",
	"classes 1\na: caf\xe9":           "not UTF-8",
	"classes 1\na: \"C:\\dir\"":       "bad escape",
	"classes 1\na: \"\\x00\"":         "NUL",
	"classes 1\na: (1, 7)":            "a has 1 and this has 2",
	"classes 1\na, b: 1":              "a,b has 2 and this has 1",
	"classes 1\na, b: ({b}, 1)":       "{b} must name an earlier number",
	"classes 1\na, b: (x, {a})":       "{a} must name an earlier number",
	"classes 1\na, b: (0..9, {a}..5)": "the range 9..5 is empty",
	"classes 1\na: " + strings.Repeat("x, ", maxPoints) + "x": "at most 2000",
}

func TestBadModels(t *testing.T) {
	for text, want := range badModels {
		if _, err := Parse("m", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gives %v; want %s", text, err, want)
		}
	}
}

func TestDrawReachesJustTheClass(t *testing.T) {
	m, err := Parse("m", []byte("classes 1\na, b: (0.1..0.3, {a}..0.3)"))
	if err != nil {
		t.Fatal(err)
	}
	seen, source := map[string]bool{}, rand.NewPCG(1, 2)
	for range 200 {
		seen[Key(m.Groups[0].Classes[0].Draw(source))] = true
	}
	const want = "map[0.1, 0.1:true 0.1, 0.2:true 0.1, 0.3:true 0.2, 0.2:true 0.2, 0.3:true 0.3, 0.3:true]"
	if got := fmt.Sprint(seen); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A model is refused by name, or else each class holds its own points and draws.
func FuzzParse(f *testing.F) {
	f.Add(clean)
	for text := range badModels {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse("m", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		source := rand.NewPCG(1, 2)
		for _, g := range m.Groups {
			for _, c := range g.Classes {
				for _, tuple := range append(c.Points, c.Draw(source)) {
					if len(tuple) != len(g.Names) || !c.Contains(tuple) {
						t.Fatalf("class %s of %s lacks %s", c.Name, g.Name(), Key(tuple))
					}
				}
			}
		}
	})
}
