package covering_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/odds/odds/covering"
)

const (
	pictHead = "# sizes\nSize: 9, 10, 1e2\nFile system: FAT, fat32 | vfat, NTFS (5)\nLimit: <size>\nMode: ~-1, 1\n\n"
	longHead = "A: 9223372036854775806, 9223372036854775807\nB: <A>\nC: 0.1, 0.10000000000000000001, 010\nD: 1\n"
	hexHead  = "A: 9, 0x10, 0X20\nB: -INF, 0x1p4, Infinity\nC: NaN, 1\nD: 1, 1e999\n"
	actsHead = "[System]\nName: x\n[Parameter]\n-- note\na (int) : -1, [0], 4\nb (int) : 0, 1, 2\ne (enum) : x, y, 7\nf (boolean) : TRUE, FALSE\n[Constraint]\n"
)

// Each meaning is over the indices of the four parameters' values.
var meanings = map[string]func(a, b, c, d int) bool{
	pictHead + `[Size] < 10;`:                                                            func(a, _, _, _ int) bool { return a == 0 },
	pictHead + `[size] = 100;`:                                                           func(a, _, _, _ int) bool { return a == 2 },
	pictHead + `[File system] LIKE "fat*";`:                                              func(_, b, _, _ int) bool { return b < 2 },
	pictHead + `[File system] not like "*T??";`:                                          func(_, b, _, _ int) bool { return b == 0 },
	pictHead + `[File system] > "Fat";`:                                                  func(_, b, _, _ int) bool { return b > 0 },
	pictHead + `[File system] IN {"vfat", "ntfs"};`:                                      func(_, b, _, _ int) bool { return b == 2 },
	pictHead + `[Size] NOT IN {9, 100};`:                                                 func(a, _, _, _ int) bool { return a == 1 },
	pictHead + `[Size] <= [Limit]; [Mode] = -1;`:                                         func(a, _, c, d int) bool { return a <= c && d == 0 },
	pictHead + `NOT [Size] = 9 AND [Limit] = 9 OR [Mode] <> 1;`:                          func(a, _, c, d int) bool { return a != 0 && c == 0 || d == 0 },
	pictHead + `NOT ([Size] = 9 OR [Limit] = 9);`:                                        func(a, _, c, _ int) bool { return a != 0 && c != 0 },
	pictHead + "if\n[Size]=9\n# why\nthen [Mode]=1 else [Limit]>9;":                      func(a, _, c, d int) bool { return a == 0 && d == 1 || a != 0 && c > 0 },
	pictHead + `IF IsNegative(Mode) THEN [Size] = 9;`:                                    func(a, _, _, d int) bool { return d == 1 || a == 0 },
	pictHead + `IF IsPositive() THEN [Size] = 9;`:                                        func(a, _, _, d int) bool { return d == 0 || a == 0 },
	"Caf\u00e9: a, b\nB: 1\nC: 1\nD: 1\n[Cafe\u0301] = \"b\";":                           func(a, _, _, _ int) bool { return a == 1 },
	"A a: x\u00a0y, z\nB: x y, z\nC: 1\nD: 1\n[A\u00a0a] = \"x y\"; [B] = \"x\u202fy\";": func(a, b, _, _ int) bool { return a == 0 && b == 0 },
	longHead + `[A] <= 9223372036854775806;`:                                             func(a, _, _, _ int) bool { return a == 0 },
	longHead + `[A] <> [B];`:                                                             func(a, b, _, _ int) bool { return a != b },
	longHead + `[C] IN {1e-1, 10.};`:                                                     func(_, _, c, _ int) bool { return c != 1 },
	hexHead + `[A] < 17;`:                                                                func(a, _, _, _ int) bool { return a < 2 },
	hexHead + `[A] IN {0x20, 9};`:                                                        func(a, _, _, _ int) bool { return a != 1 },
	hexHead + `[A] >= [B];`:                                                              func(a, b, _, _ int) bool { return b == 0 || b == 1 && a > 0 },
	hexHead + `[B] = 16 OR [B] = inf;`:                                                   func(_, b, _, _ int) bool { return b > 0 },
	hexHead + `[C] <= 1;`:                                                                func(_, _, c, _ int) bool { return c == 1 },
	hexHead + `[C] <> 1 AND [D] = "1e999";`:                                              func(_, _, c, d int) bool { return c == 0 && d == 1 },
	actsHead + `e = "x" => a > b`:                                                        func(a, b, c, _ int) bool { return c != 0 || []int{-1, 0, 4}[a] > b },
	actsHead + `C1: (e != y || f = true) && e != 7`:                                      func(_, _, c, d int) bool { return c == 0 || c == 1 && d == 0 },
	actsHead + `!f || a == -1 && "y" = e`:                                                func(a, _, c, d int) bool { return d == 1 || a == 0 && c == 1 },
	actsHead + `a - b - 1 + b * 2 >= 1`:                                                  func(a, b, _, _ int) bool { return a == 2 || a == 1 && b == 2 },
	actsHead + `b != 0 => a / b = 2 || a % b < 0`:                                        func(a, b, _, _ int) bool { return b == 0 || b == 2 && a != 1 },
	actsHead + "(a > 0) != f\nf = \"false\" || b = 1":                                    func(a, b, _, d int) bool { return (a == 2) != (d == 0) && (d == 1 || b == 1) },
}

func parse(t testing.TB, text string) *covering.Model {
	t.Helper()
	m, err := covering.Parse("m", []byte(text), covering.Syntax{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

func TestConstraintsMeanWhatTheySay(t *testing.T) {
	for text, meaning := range meanings {
		o := oracle{parse(t, text), 4, func(r []int) bool { return meaning(r[0], r[1], r[2], r[3]) }}
		array, err := covering.Generate(t.Context(), o.model, covering.Options{Strength: 4})
		if err != nil {
			t.Fatal(err)
		}
		slices.SortFunc(array.Rows, slices.Compare)
		if !reflect.DeepEqual(array.Rows, o.validRows()) {
			t.Errorf("%s\ngives %v\nwant  %v", text, array.Rows, o.validRows())
		}
	}
}

func TestEachNameBelongsToOneValue(t *testing.T) {
	for text, want := range map[string]string{
		"x|y, y|z":   "[x y] [[] [z]]",
		"1|n, 2|n":   "[1 2] [[n] []]",
		"x|a, x|b":   "[x] [[a b]]",
		"~x, y|~x|z": "[x y] [[] [z]]",
	} {
		m := parse(t, "a: "+text)
		array, err := covering.Generate(t.Context(), m, covering.Options{})
		if got := fmt.Sprint(m.Parameters[0].Values, m.Parameters[0].Aliases); err != nil || got != want || len(array.Warnings) != 1 {
			t.Errorf("%s gives %s, %+v, %v; want %s and a warning", text, got, array, err, want)
		}
	}
}

func TestARequiredRowIsNoComment(t *testing.T) {
	m := parse(t, "[Parameter]\na (enum): x, #fff, --all\nb (int): 1, 2\n[Test Set]\na,b\n-- x,1\n--all,2\n# note\n#fff,2")
	array, err := covering.Generate(t.Context(), m, covering.Options{})
	if err != nil || !reflect.DeepEqual(array.Rows[:2], [][]int{{2, 1}, {1, 1}}) || len(array.Warnings) > 0 {
		t.Errorf("got %+v, %v", array, err)
	}
}

func TestDeclarations(t *testing.T) {
	m := parse(t, "Iface @ 3: ~a|b (2), eth[0], f(x)\nIf set, <IFACE>, c\n{ if set, Iface } @ 2\n{ Iface }")
	want := covering.Parameter{
		Name: "Iface", Values: []string{"a", "eth[0]", "f(x)"}, Aliases: [][]string{{"b"}, {}, {}},
		Negative: []bool{true, false, false}, Weights: []int{2, 1, 1}, Strength: 3,
	}
	groups := []covering.Group{{Parameters: []int{1, 0}, Strength: 2}}
	if !reflect.DeepEqual(m.Parameters[0], want) || len(m.Parameters[1].Values) != 4 || !reflect.DeepEqual(m.Groups, append(groups, covering.Group{Parameters: []int{0}})) {
		t.Errorf("got %+v", m)
	}
	m = parse(t, "[Parameter]\na (int): 1, 2 ; 9\nb (enum): x, y\n[Relation]\nR1 : (b, a, 2)\n[Test Set]\nb,a\ny,9\n*,2")
	array, err := covering.Generate(t.Context(), m, covering.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if !m.Parameters[0].Negative[2] || !reflect.DeepEqual(m.Groups, groups) || !slices.Equal(array.Rows[0], []int{2, 1}) || array.Rows[1][0] != 1 {
		t.Errorf("got %+v, %v", m, array.Rows)
	}
}

var mistakes = map[string]string{
	"":                                    "m: the model has no parameters",
	"a: 1\nA: 2":                          `m:2: the parameter "A" is defined twice`,
	"a: 1\nb: th\xe9":                     `m:2: "th\xe9" is not UTF-8`,
	"a: 1\n{ \xe9 }":                      `m:2: "\xe9" is not UTF-8`,
	"a: x\n[a] = \"x\";\n[a] = \"\xe9\";": `m:3: "\"\xe9\"" is not UTF-8`,
	"a: x\n[a] = \x93x\x94;":              `m:2: "\x93x\x94;" is not UTF-8`,
	"a\x00:\x00 \x001\x00":                "m:1: a NUL byte is not text; save the file as UTF-8",
	"[System]\nName: \xe9\n[Parameter]\na: \xe9": `m:4: "\xe9" is not UTF-8`,
	"a: 1, 2 # why\n[a] = 1;":                    `and "2 # why" is not`,
	hexHead + `[A] = "0x10";`:                    `m:5: [A] is numeric`,
	hexHead + `[A] < 1e999;`:                     `m:5: the number 1e999 is out of range`,
	"a: 1\nwords":                                "m:2: expected NAME: VALUE",
	"a: 1\n{a} @ 0":                              "m:2: the strength",
	pictHead + "\n[Sise] = 9;":                   `m:8: unknown parameter "Sise"; did you mean Size?`,
	pictHead + `[Size] = "9";`:                   `m:7: [Size] is numeric, but "9" is text`,
	pictHead + `[Size] LIKE "9";`:                "m:7: LIKE needs text",
	pictHead + "[Size] = 9":                      `m:7: the constraint ends too soon; expected ";"`,
	pictHead + "IF [Size] = 9\n[Mode] = 1;":      `m:8: syntax error at "[Mode] = 1;"; expected "THEN"`,
	pictHead + "[Size] = 9;\nX: 1":               "m:8: syntax error",
	pictHead + strings.Repeat("(", 2000):         "m:7: parentheses nest",
	actsHead + `e = "z"`:                         `m:10: e has no value "z"`,
	actsHead + `aa > 1`:                          `m:10: unknown parameter "aa"`,
	actsHead + `ee = "x"`:                        `m:10: unknown parameter "ee"`,
	actsHead + `a && f`:                          "m:10: && needs the type boolean, not int",
	actsHead + `f => f => f`:                     "ambiguous",
	actsHead + `a * 2000000000 * 3 > 0`:          "more than 32 bits",
	"[Parameter]\na (int): x":                    `m:2: "x" is not a value of type int`,
	"[Parameter]\na (int): 1\n[Auxiliary]\n1":    "m:3: unknown section",
}

func TestSeparators(t *testing.T) {
	for _, c := range []struct{ separator, text, want string }{
		{"space", "A: 1 2  3 \nB x,y z\n{ A B } @ 1", `["1" "2" "3"] ["x,y" "z"]`},
		{" ", "A:1\t2\nB: <A> 3", `["1" "2"] ["1" "2" "3"]`},
		{"tab", "A:\ta b\t\tc\nB\t1\t2", `["a b" "c"] ["1" "2"]`},
		{"::", "A: 1::2\nB: 3", `["1" "2"] ["3"]`},
		{"", "A @ 0x2: a (2.5), b (0x10), c (0), d (x)\nB@b: 1,,2", `["a" "b" "c (0)" "d (x)"] ["1" "" "2"]`},
	} {
		m, err := covering.Parse("m", []byte(c.text), covering.Syntax{Separator: c.separator})
		if err != nil || fmt.Sprintf("%q %q", m.Parameters[0].Values, m.Parameters[1].Values) != c.want {
			t.Errorf("%q gives %+v, %v; want %s", c.text, m, err, c.want)
		}
	}
}

func TestTrailingCommentsGetAWarning(t *testing.T) {
	for text, warned := range map[string]bool{
		"A: 1, 2 # why": true, "A: 1, 2 #why": true, "A: 1, 2# why": true, "A: 1, 2, # why": true, "A: 1, 2 # why, and how": true,
		"A: 1, b|c (2) # why": true, "A: 1, 2 // why": true, "[Parameter]\nA: x, y -- why": true,
		"A: C#, C# 10, #fff, #, Issue #7, http://x, a --all": false,
	} {
		array, err := covering.Generate(t.Context(), parse(t, text), covering.Options{})
		if err != nil || strings.Contains(fmt.Sprint(array.Warnings), "a comment needs a line of its own") != warned {
			t.Errorf("%q gives %+v, %v", text, array, err)
		}
	}
}

func TestHiddenCharactersAreKeptAndNamed(t *testing.T) {
	for value, want := range map[string]string{
		"a\u00a0b": "no-break space", "\x1b[32ma": "invisible character", "a\u200b": "invisible character",
		"a b": "", "a\tb": "", "👩\u200d🔬": "",
	} {
		for _, head := range []string{"A: c, ", "[Parameter]\nA: c, "} {
			m := parse(t, head+value)
			array, err := covering.Generate(t.Context(), m, covering.Options{})
			if err != nil || m.Parameters[0].Values[1] != value || len(array.Warnings) != min(1, len(want)) || !strings.Contains(fmt.Sprint(array.Warnings), want) {
				t.Errorf("%q gives %q, %+v, %v", head+value, m.Parameters[0].Values, array, err)
			}
		}
	}
}

func TestTablesAsSaved(t *testing.T) {
	const object = `{"parameters": ["B", "A a"], "rows": [["2", "x y"]], "strength": 2.0}`
	for text, want := range map[string]string{
		"A\u00a0a,B\nx\u00a0y,2":       "[[0 1]]",
		"# [[a title]]\nA a,B\nz,1":    "[[1 0]]",
		object:                         "[[0 1]]",
		"// mine\n" + object:           "t: line 1 is not JSON: JSON has no comments",
		"```json\n" + object + "\n```": "t: line 1 is not JSON: ``` is a fence of Markdown; delete the line",
		`[[{"key": "A a", "value": "z"}, {"key": "B", "value": "1"}], [{"key": "b ", "value": "2"}]]`: "[[1 0] [-1 1]]",
		`[[{"key": "B", "value": "1"}, {"key": "B", "value": "2"}]]`:                                  `t: row 1 has the key "B" twice`,
	} {
		table, err := parse(t, "A a: x y, z\nB: 1, 2").ReadTable("t", []byte(text))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(table.Rows)
		}
		if got != want {
			t.Errorf("%q gives %s; want %s", text, got, want)
		}
	}
}

func TestTablesNotInUTF8(t *testing.T) {
	for text, want := range map[string]string{
		"Café\tNot\xe9\tB\nthé\t\xe9\t1":   "<nil>",
		"Café\tB\nth\xe9\t1":               `t:2: "th\xe9" is not UTF-8`,
		"Caf\xe9\tB\n2\t1":                 `t:1: "Caf\xe9" is not UTF-8`,
		"B\x00\n\x001\x00":                 "t: line 1: a NUL byte",
		"{\"parameters\":\n[\"Caf\xe9\"]}": "t: line 2: ",
	} {
		if err := parse(t, "Café: thé, 2\nB: 1, 2").RequireTable("t", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v; want %s", text, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := covering.Parse("m", []byte(text), covering.Syntax{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\ngives %v\nwant  %s", text, err, want)
		}
	}
}

func TestFilesAsSaved(t *testing.T) {
	wide := func(order binary.AppendByteOrder, text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			data = order.AppendUint16(data, unit)
		}
		return string(data)
	}
	for _, clean := range []string{
		"Café: thé, 2\nB: 1, 2\n{ Café, B } @ 2\nIF [CAFÉ] = \"THÉ\"\nTHEN [B] = 1;\n",
		"[Parameter]\nCafé (enum): thé, 2\nB (int): 1, 2\n[Constraint]\nCafé = \"thé\" => B = 1\n",
	} {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for _, saved := range []string{
			"\ufeff" + clean, crlf, strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSpace(clean),
			strings.ReplaceAll(clean, " ", "\t"), strings.ReplaceAll(clean, " ", "\u00a0"),
			crlf + "# caf\xe9",
			wide(binary.LittleEndian, "\ufeff"+crlf), wide(binary.BigEndian, "\ufeff"+crlf),
		} {
			if !reflect.DeepEqual(parse(t, saved), parse(t, clean)) {
				t.Errorf("%q reads as %+v", saved, parse(t, saved))
			}
		}
	}
}

func TestTablesReadBack(t *testing.T) {
	m := &covering.Model{Parameters: []covering.Parameter{
		{Name: "=A", Values: []string{"=1+1", "'=1+1", "-1", "@x", "a,b", `"q"`, "", "*"}},
		{Name: "B", Values: []string{"x", "X", "x"}, Aliases: [][]string{{"y"}, nil, nil}, Negative: []bool{false, false, true}},
	}}
	array, err := covering.Generate(t.Context(), m, covering.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for format, wants := range map[covering.Format][]string{
		covering.TSV:  {"=A\tB\n", "\t~x\n", "\ty\n", "\n\"q\"\t"},
		covering.CSV:  {"'=A,B\n", "\n'=1+1,", "\n''=1+1,", "\n-1,", "\n'@x,", "\n\"a,b\","},
		covering.JSON: {`"parameters":["=A","B"]`, `"possible":24`},
	} {
		var text bytes.Buffer
		if err := m.Write(&text, array, format); err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(text.String(), want) {
				t.Errorf("no %q in\n%s", want, &text)
			}
		}
		if table, err := m.ReadTable("t", text.Bytes()); err != nil || !reflect.DeepEqual(table.Rows, array.Rows) {
			t.Errorf("%s\nreads as %v, %v; want %v", &text, table, err, array.Rows)
		}
	}
}

func FuzzPICT(f *testing.F) { fuzzModels(f, false) }
func FuzzACTS(f *testing.F) { fuzzModels(f, true) }

// A model that parses gives an array that passes Generate's own check, or a refusal.
func fuzzModels(f *testing.F, acts bool) {
	for text := range meanings {
		if strings.HasPrefix(text, actsHead) == acts {
			f.Add(text)
		}
	}
	f.Add(map[bool]string{false: "a@2: 1|2, ~3\nb: <a>\n{a,b}@2", true: "[Parameter]\na: x;y\n[Relation]\nR:(a,1)\n[Test Set]\na\nx"}[acts])
	f.Fuzz(func(t *testing.T, text string) {
		m, err := covering.Parse("m", []byte(text), covering.Syntax{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "m:") {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		combinations := 1.0
		for _, p := range m.Parameters {
			combinations *= float64(len(p.Values))
		}
		if combinations > 1e4 || len(m.Parameters) > 12 {
			return
		}
		if _, err := covering.Generate(t.Context(), m, covering.Options{Work: 10_000}); err != nil && !strings.Contains(err.Error(), "contradictory") {
			t.Fatal(err)
		}
	})
}

func FuzzTable(f *testing.F) {
	m := parse(f, pictHead)
	f.Add("Size\tFile system\tLimit\tMode\n9\tvfat\t\t~-1\n")
	f.Add("title\nmode;limit;\"file system\";size\n1;10.0;*;100\n")
	f.Add(`{"parameters":["Size","File system","Limit","Mode"],"rows":[["9","FAT","9","1"]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if table, err := m.ReadTable("t", []byte(text)); err == nil {
			if _, err := covering.Verify(t.Context(), m, table.Rows, 2); err != nil || len(table.Lines) != len(table.Rows) {
				t.Fatalf("%v, %v", table, err)
			}
		}
	})
}
