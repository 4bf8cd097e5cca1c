package model

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/sys/textfile"
)

const (
	// MaxBytes is the size of the largest model.
	MaxBytes = 1 << 20
	// maxPoints limits the values of one group, which are checked against each other.
	maxPoints      = 2000
	maxModelPoints = 20_000
)

var (
	versionLine = lazyregexp.New(`^(?:` + blank + `|\n|#[^\n]*\n)*classes` + blank + `+(\d[\d.]*)`)
	namePattern = lazyregexp.New(NamePattern)
	dashedRange = lazyregexp.New(`^(-?[\d.]+)[-–—](-?[\d.]+)$`)
	thousands   = lazyregexp.New(`^\d{3}(\.\d+)?$`)
	signs       = strings.NewReplacer("−", "-", "–", "-")
)

// Parse reads a model. Errors begin with name and the line.
func Parse(name string, data []byte) (*Model, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s: a model may have at most %d bytes", name, MaxBytes)
	}
	text := textfile.Decode(data) + "\n" // the grammar needs a line end after the last class
	if err := checkEncoding(name, text); err != nil {
		return nil, err
	}
	if version := versionLine().FindStringSubmatch(text); version == nil {
		return nil, fmt.Errorf(`%s: a model of classes begins with the line "classes 1"`, name)
	} else if version[1] != "1" {
		return nil, fmt.Errorf("%s: this odds reads version 1 of the format, not version %s", name, version[1])
	}
	file, err := parser().ParseString(name, text)
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		token := unexpected.Unexpected
		what := strconv.Quote(token.Value)
		if token.EOF() || token.Value == "\n" {
			what = "end of line"
		}
		return nil, errorAt(token.Pos, `unexpected %s; write classes as in "day: weekend = 1, 7 | weekday = 2..6", and put a value with spaces or punctuation in quotes`, what)
	} else if err != nil {
		return nil, err
	}
	if file.Version != "1" || len(file.Groups) == 0 {
		return nil, fmt.Errorf(`%s: expected the line "classes 1", and then at least one parameter`, name)
	}
	m, seen, points := &Model{}, map[string]bool{}, 0
	for _, syntax := range file.Groups {
		g := Group{Names: namePattern().FindAllString(syntax.Heading, -1), First: len(m.Parameters)}
		for _, name := range g.Names {
			if seen[name] {
				return nil, errorAt(syntax.Pos, "parameter %s is given twice", name)
			}
			seen[name] = true
		}
		if err := g.addClasses(syntax, text); err != nil {
			return nil, err
		}
		for _, class := range g.Classes {
			points += len(class.Points)
		}
		if points > maxModelPoints {
			return nil, errorAt(syntax.Pos, "a model may list at most %d values and ends of ranges", maxModelPoints)
		}
		m.Parameters, m.Groups = append(m.Parameters, g.Names...), append(m.Groups, g)
	}
	return m, nil
}

func errorAt[T any](pos lexer.Position, format string, argument T) error {
	return fmt.Errorf("%s: "+format, pos, argument)
}

func (g *Group) addClasses(syntax groupSyntax, text string) error {
	if len(syntax.Classes) == 0 {
		return errorAt(syntax.Pos, "%s has no classes", g.Name())
	}
	room := maxPoints
	for _, c := range syntax.Classes {
		if err := checkCommas(c, text); err != nil {
			return err
		}
		class := Class{Name: strings.TrimFunc(c.Label, func(r rune) bool { return r == '=' || unicode.IsSpace(r) })}
		class.Name = cmp.Or(class.Name, c.spelling())
		if slices.ContainsFunc(g.Classes, func(other Class) bool { return other.Name == class.Name }) {
			return errorAt(c.Pos, "class %s is given twice", class.Name)
		}
		seen := map[string]bool{}
		for _, member := range c.Members {
			b, err := g.newBox(member)
			if err != nil {
				return err
			}
			corners, err := b.corners(room)
			if err != nil {
				return errorAt(member.Pos, "%w", err)
			}
			for _, corner := range corners {
				if key := Key(corner); !seen[key] {
					seen[key], class.Points = true, append(class.Points, corner)
				}
			}
			room, class.boxes = room-len(corners), append(class.boxes, b)
		}
		for _, other := range g.Classes {
			if shared := sharedPoint(class, other); shared != nil {
				return fmt.Errorf("%s: classes %s and %s of %s both hold %s", c.Pos, other.Name, class.Name, g.Name(), Key(shared))
			}
		}
		g.Classes = append(g.Classes, class)
	}
	return nil
}

// Key spells a tuple, differently from any other.
func Key(tuple []Value) string {
	words := make([]string, len(tuple))
	for i, v := range tuple {
		words[i] = v.Text
		if v.Quoted {
			words[i] = strconv.Quote(v.Text)
		}
	}
	return strings.Join(words, ", ")
}

func sharedPoint(a, b Class) []Value {
	if i := slices.IndexFunc(a.Points, b.Contains); i >= 0 {
		return a.Points[i]
	}
	if i := slices.IndexFunc(b.Points, a.Contains); i >= 0 {
		return b.Points[i]
	}
	return nil
}

// spelling names a class that has no label.
func (c classSyntax) spelling() string {
	var members, cells []string
	for _, member := range c.Members {
		cells = cells[:0]
		for _, cell := range member.Cells {
			if cell.High != "" {
				cell.Low += ".." + cell.High
			}
			cells = append(cells, cell.Low)
		}
		if len(cells) > 1 {
			cells = []string{"(" + strings.Join(cells, ",") + ")"}
		}
		members = append(members, cells[0])
	}
	return strings.Join(members, ",")
}

// checkCommas refuses 1,000 and 0..2,5, where the comma may be part of a number.
func checkCommas(c classSyntax, text string) error {
	isDigit := func(at int) bool { return '0' <= text[at] && text[at] <= '9' }
	for _, member := range c.Members {
		for i, cell := range member.Cells {
			at := cell.Pos.Offset
			if text[at-1] != ',' || !isDigit(at-2) || !isDigit(at) {
				continue
			}
			before := text[strings.LastIndexAny(text[:at-1], ",(:=|\n")+1 : at-1]
			if thousands().MatchString(cell.Low) || i == 0 && (cell.High != "" || strings.Contains(before, "..")) {
				return errorAt(cell.Pos, "%s may be one number or two; put a space after the comma, or write the number as in 1000 or 2.5", strings.TrimSpace(before)+","+cell.Low)
			}
		}
	}
	return nil
}

func (g *Group) newBox(member memberSyntax) (box, error) {
	if len(member.Cells) != len(g.Names) {
		return nil, fmt.Errorf("%s: parentheses hold a value or a range for each parameter, but %s has %d and this has %d", member.Pos, g.Name(), len(g.Names), len(member.Cells))
	}
	var b box
	for _, syntax := range member.Cells {
		var c cell
		var err error
		if syntax.High == "" && syntax.Low[0] != '{' {
			c.literal, err = literal(syntax.Low)
			c.places = c.literal.places
		} else if c.low, err = g.newBound(syntax.Low, b, &c.places); err == nil {
			c.high, err = g.newBound(cmp.Or(syntax.High, syntax.Low), b, &c.places)
		}
		if err != nil {
			return nil, errorAt(syntax.Pos, "%w", err)
		}
		b = append(b, c)
	}
	return b, nil
}

func literal(text string) (Value, error) {
	v := unquotedValue(text)
	switch opening, size := utf8.DecodeRuneInString(text); {
	case opening == '"':
		unquoted, err := strconv.Unquote(text)
		if err != nil || !utf8.ValidString(unquoted) {
			return v, fmt.Errorf("%s has a bad escape; in single quotes a backslash is plain", text)
		}
		v = Value{Text: unquoted, Quoted: true}
	case strings.ContainsRune("'“‘", opening):
		v = Value{Text: text[size : len(text)-size], Quoted: true}
	case dashedRange().MatchString(text):
		return v, fmt.Errorf("%s looks like a range; write %s, or put it in quotes", text, dashedRange().ReplaceAllString(text, "$1..$2"))
	case strings.Contains(text, "#") || strings.ContainsFunc(text, unicode.IsControl):
		return v, fmt.Errorf("put %q in quotes, or a space before a comment", text)
	case unquotedValue(signs.Replace(text)).Number != nil:
		v = unquotedValue(signs.Replace(text))
	}
	if strings.Contains(v.Text, "\x00") {
		return v, errors.New("a value cannot hold a NUL")
	}
	return v, nil
}

// newBound reads the end of a range, and raises places to the decimals that it needs.
func (g *Group) newBound(text string, earlier box, places *int) (bound, error) {
	base, offset := -1, text
	if reference, ok := strings.CutPrefix(text, "{"); ok {
		name, rest, _ := strings.Cut(reference, "}")
		base, offset = slices.Index(g.Names[:len(earlier)], name), cmp.Or(strings.Join(strings.Fields(rest), ""), "0")
		if base < 0 || !earlier[base].isRange() && earlier[base].literal.Number == nil {
			return bound{}, fmt.Errorf("{%s} must name an earlier number in the same parentheses", name)
		}
		*places = max(*places, earlier[base].places)
	}
	v := unquotedValue(signs.Replace(offset))
	if v.Number == nil {
		return bound{}, fmt.Errorf("the end of a range is a number such as 5 or 0.25, not %q", text)
	}
	if digits := strings.TrimLeft(v.Text, "+-"); len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		return bound{}, fmt.Errorf("a range would drop the leading zero of %s; remove it, or list the values", text)
	}
	*places = max(*places, v.places)
	return bound{base, v.Number}, nil
}

// corners lists every combination of the ends of the ranges. The ends are
// linear in the earlier values, so no range is empty unless it is so at a corner.
func (b box) corners(room int) ([][]Value, error) {
	tuples := [][]Value{nil}
	for _, c := range b {
		var longer [][]Value
		for _, tuple := range tuples {
			tuple = slices.Clip(tuple)
			if !c.isRange() {
				longer = append(longer, append(tuple, c.literal))
				continue
			}
			ends := []*big.Rat{c.low.at(tuple), c.high.at(tuple)}
			if order := ends[0].Cmp(ends[1]); order > 0 {
				return nil, fmt.Errorf("the range %s..%s is empty", ends[0].FloatString(c.places), ends[1].FloatString(c.places))
			} else if order == 0 {
				ends = ends[:1]
			}
			for _, end := range ends {
				longer = append(longer, append(tuple, number(end, c.places)))
			}
		}
		tuples = longer
		if len(tuples) > room {
			return nil, fmt.Errorf("the classes of a parameter may list at most %d values and ends of ranges", maxPoints)
		}
	}
	return tuples, nil
}
