// Package modelfile reads the model files of PICT and ACTS.
package modelfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/participle/v2"
	"golang.org/x/text/unicode/norm"

	"github.com/odds/odds/covering/internal/logic"
	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/textfile"
)

// The limits on a file.
const (
	maxBytes      = 4 << 20
	maxValues     = 1 << 20 // of all parameters together
	maxTableCells = 1 << 23 // combinations of values that all comparisons try
	maxNesting    = 1000
)

// Options are PICT's /c, /d, /a and /n.
type Options struct {
	CaseSensitive                             bool
	Separator, AliasSeparator, NegativePrefix string
}

// A File is a model as read.
type File struct {
	Parameters  []Parameter
	Groups      []Group
	SubModels   bool // the groups are PICT's
	Constraints []Constraint
	Tests       string // ACTS's test set, after blank lines that keep its line numbers
	Warnings    []string
}

// A Parameter is a name and its values.
type Parameter struct {
	Name     string
	Values   []Value
	Strength int
}

// A Value has a first name, which constraints see, and perhaps others.
type Value struct {
	Names    []string
	Negative bool
	Weight   int
}

// A Group has its own strength, or 0 for the array's.
type Group struct {
	Parameters []int
	Strength   int
}

// A Constraint is a formula, with its file, line and text.
type Constraint struct {
	Formula logic.Formula
	Origin  string
}

var actsSection = lazyregexp.New(`(?im)^[\s\p{Zs}]*\[(system|parameters?)\][\s\p{Zs}]*$`)

// Parse reads a file of either kind: ACTS's has a [System] or [Parameter] line.
func Parse(name string, data []byte, options Options) (*File, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: the model has %d bytes; the limit is %d", name, len(data), maxBytes)
	}
	text := textfile.Decode(data)
	var err error
	r := &reader{name: name, Options: options, columns: map[string]int{}, line: 1}
	switch lines := strings.Split(text, "\n"); {
	case strings.HasPrefix(strings.TrimSpace(text), "<?xml"):
		err = errors.New("XML is not read; save the model in ACTS's text format")
	case actsSection().MatchString(text):
		err = r.readACTS(lines)
	default:
		err = r.readPICT(lines)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
	}
	if len(r.Parameters) == 0 {
		return nil, fmt.Errorf("%s: the model has no parameters", name)
	}
	return &r.File, nil
}

// A reader holds what both formats share.
type reader struct {
	File
	Options
	name       string
	line       int // being read
	columns    map[string]int
	sizes      []int
	values     int
	tableCells float64
}

func (r *reader) warn(format string, arguments ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf("%s:%d: ", r.name, r.line)+fmt.Sprintf(format, arguments...))
}

// fold gives equal spellings to names that count as equal, however their accents and spaces are encoded.
func (r *reader) fold(s string) string {
	s = norm.NFC.String(textfile.PlainSpaces(s))
	if r.CaseSensitive {
		return s
	}
	return strings.ToUpper(s)
}

func (r *reader) addParameter(p Parameter) error {
	if _, taken := r.columns[r.fold(p.Name)]; taken {
		return fmt.Errorf("the parameter %q is defined twice", p.Name)
	}
	r.warnOfComment(p)
	r.warnOfHiddenCharacter(p)
	p.Values = r.distinctValues(p)
	r.columns[r.fold(p.Name)] = len(r.Parameters)
	r.Parameters, r.sizes = append(r.Parameters, p), append(r.sizes, len(p.Values))
	return nil
}

// comment matches what was likely meant as a comment. "C# 10", "#fff" and "Issue #7" are not.
var comment = lazyregexp.New(`[\s\p{Zs}]#(\D|$)|(^|\d|\S\S)#[\s\p{Zs}]|[\s\p{Zs}](--|//)[\s\p{Zs}]`)

// warnOfComment tells of a comment after a value, which neither format has.
func (r *reader) warnOfComment(p Parameter) {
	for i, v := range p.Values {
		text := strings.Join(v.Names, r.AliasSeparator)
		if comment().MatchString(text) || r.Separator == " " && text == "#" && i < len(p.Values)-1 {
			r.warn("%q is read as a value of %s; a comment needs a line of its own", text, p.Name)
			return
		}
	}
}

// invisible matches control characters other than a tab, and spaces of no width.
var invisible = lazyregexp.New(`[^\P{Cc}\t]|[\x{200B}\x{2060}\x{FEFF}]`)

// warnOfHiddenCharacter tells of what an editor does not show. It stays in the table, since it may be the point of a test.
func (r *reader) warnOfHiddenCharacter(p Parameter) {
	names := []string{p.Name}
	for _, v := range p.Values {
		names = append(names, v.Names...)
	}
	for _, name := range names {
		switch {
		case textfile.PlainSpaces(name) != name:
			r.warn("%q has a no-break space, which is kept in the table", name)
			return
		case invisible().MatchString(name):
			r.warn("%q has an invisible character, which is kept in the table", name)
			return
		}
	}
}

// distinctValues leaves each name to one value, or a table could not tell which it shows.
func (r *reader) distinctValues(p Parameter) (values []Value) {
	spell := func(v Value, name string) string {
		if v.Negative {
			return cmp.Or(r.NegativePrefix, "~") + name
		}
		return name
	}
	owners := map[string]int{}
	for _, v := range p.Values {
		if _, taken := owners[spell(v, v.Names[0])]; taken {
			r.warn("%s lists %q again; it counts once", p.Name, v.Names[0])
			continue
		}
		owners[spell(v, v.Names[0])] = len(values)
		values = append(values, Value{Names: []string{v.Names[0]}, Negative: v.Negative, Weight: v.Weight})
	}
	for _, v := range p.Values {
		i := owners[spell(v, v.Names[0])]
		for _, alias := range v.Names[1:] {
			if owner, taken := owners[spell(v, alias)]; !taken {
				owners[spell(v, alias)], values[i].Names = i, append(values[i].Names, alias)
			} else if owner != i {
				r.warn("%q names two values of %s; it is kept for %q", alias, p.Name, values[owner].Names[0])
			}
		}
	}
	return values
}

func (r *reader) countValues(n int) error {
	r.values += n
	if r.values > maxValues {
		return fmt.Errorf("the model has more than %d values", maxValues)
	}
	return nil
}

func (r *reader) column(name string) (int, error) {
	if c, ok := r.columns[r.fold(strings.TrimSpace(name))]; ok {
		return c, nil
	}
	var names []string
	for _, p := range r.Parameters {
		names = append(names, p.Name)
	}
	return 0, fmt.Errorf("unknown parameter %q%s", strings.TrimSpace(name), suggest.Hint(name, names))
}

func (r *reader) addGroup(names []string, strength int) error {
	group := Group{Strength: strength}
	for _, name := range names {
		c, err := r.column(name)
		if err != nil {
			return err
		}
		group.Parameters = append(group.Parameters, c)
	}
	r.Groups = append(r.Groups, group)
	return nil
}

func parseStrength(text string) (int, error) {
	strength, ok := parseCount(text)
	if !ok {
		return 0, fmt.Errorf("the strength %q is not a positive integer", strings.TrimSpace(text))
	}
	return strength, nil
}

func (r *reader) addConstraint(f logic.Formula, line int, text string) {
	r.Constraints = append(r.Constraints, Constraint{f, fmt.Sprintf("%s:%d: %s", r.name, line, strings.Join(strings.Fields(text), " "))})
}

// table makes a formula of a test, whose argument has a value for each of the columns.
func (r *reader) table(columns []int, test func(row []int) bool) (logic.Formula, error) {
	cells := 1.0
	for _, c := range columns {
		cells *= float64(r.sizes[c])
	}
	r.tableCells += cells
	if r.tableCells > maxTableCells {
		return logic.Formula{}, fmt.Errorf("the comparisons up to here span %.12g combinations of values; the limit is %d", r.tableCells, maxTableCells)
	}
	return logic.Table(columns, r.sizes, make([]int, len(r.sizes)), test), nil
}

func ordered(operator string, order int) bool {
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "<>", "!=":
		return order != 0
	}
	return order == 0
}

// parse runs a grammar on text that starts at the current line. On an error it
// moves to the line at fault.
func parse[T any](r *reader, parser *participle.Parser[T], text string) (*T, error) {
	tokens, err := parser.Lex("", strings.NewReader(text))
	depth := 0
	for _, token := range tokens {
		if err := textfile.Check(token.Value); err != nil {
			r.line += token.Pos.Line - 1
			return nil, err
		}
		switch token.Value {
		case "(":
			depth++
			if depth > maxNesting {
				r.line += token.Pos.Line - 1
				return nil, fmt.Errorf("parentheses nest more than %d deep", maxNesting)
			}
		case ")":
			depth--
		}
	}
	var tree *T
	if err == nil {
		tree, err = parser.ParseString("", text)
	}
	var syntax participle.Error
	if !errors.As(err, &syntax) {
		return tree, err
	}
	r.line += max(syntax.Position().Line, 1) - 1
	rest, _, _ := strings.Cut(text[min(syntax.Position().Offset, len(text)):], "\n")
	if err := textfile.Check(rest); err != nil {
		return nil, err
	}
	message := fmt.Sprintf("syntax error at %.40q", rest)
	if rest == "" {
		message = "the constraint ends too soon"
	}
	if expected := expectedToken().FindStringSubmatch(syntax.Message()); expected != nil {
		message += "; expected " + expected[1]
	}
	return nil, errors.New(message)
}

var expectedToken = lazyregexp.New(`\(expected ("[^"]+")`)
