package modelfile

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/covering/internal/logic"
)

type pictConstraints struct {
	All []*pictConstraint `parser:"@@*"`
}

type pictConstraint struct {
	Pos  lexer.Position
	If   *pictOr     `parser:"( 'IF' @@ 'THEN'"`
	Then *pictOr     `parser:"  @@"`
	Else *pictOr     `parser:"  ( 'ELSE' @@ )?"`
	Only *pictOr     `parser:"| @@ )"`
	End  lexer.Token `parser:"@';'"`
}

type pictOr struct {
	Terms []*pictAnd `parser:"@@ ( 'OR' @@ )*"`
}

type pictAnd struct {
	Terms []*pictClause `parser:"@@ ( 'AND' @@ )*"`
}

type pictClause struct {
	Pos      lexer.Position
	Nots     []string  `parser:"@'NOT'*"`
	Inner    *pictOr   `parser:"( '(' @@ ')'"`
	Function string    `parser:"| @Function"`
	Term     *pictTerm `parser:"| @@ )"`
}

type pictTerm struct {
	Parameter string   `parser:"@Parameter"`
	Negated   bool     `parser:"@'NOT'?"`
	Set       []string `parser:"( 'IN' '{' @( String | Number ) ( ',' @( String | Number ) )* '}'"`
	Operator  string   `parser:"| @( Relation | 'LIKE' )"`
	Operand   string   `parser:"  @( String | Number | Parameter ) )"`
}

var (
	pictParser = sync.OnceValue(func() *participle.Parser[pictConstraints] {
		return participle.MustBuild[pictConstraints](
			participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
				{Name: "space", Pattern: `[\s\p{Zs}]+|#[^\n]*`},
				{Name: "Parameter", Pattern: `\[(?:\\.|[^\]\\\n])*\]`},
				{Name: "String", Pattern: `"(?:\\.|[^"\\\n])*"`},
				{Name: "Number", Pattern: numberPattern},
				{Name: "Function", Pattern: `(?i)is(?:negative|positive)\([^)]*\)`},
				{Name: "Keyword", Pattern: `(?i)if|then|else|and|or|not|in|like`},
				{Name: "Relation", Pattern: `<>|<=|>=|[<>=]`},
				{Name: "Punctuation", Pattern: `[(){},;]`},
			})),
			participle.CaseInsensitive("Keyword"), participle.UseLookahead(0))
	})
	unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\]`, `]`)
)

// A pictOperand is a number or a text.
type pictOperand struct {
	numeric bool
	number  number
	text    string
}

func (a pictOperand) holds(operator string, b pictOperand) bool {
	if a.numeric {
		return a.number.holds(operator, b.number)
	}
	return ordered(operator, strings.Compare(a.text, b.text))
}

func (a pictOperand) kind() string {
	if a.numeric {
		return "numeric"
	}
	return "text"
}

type pictCompiler struct {
	*reader
	offset   int             // the lines before the first constraint
	operands [][]pictOperand // by column and value
}

func (r *reader) readPICTConstraints(text string) error {
	c := pictCompiler{reader: r, offset: r.line - 1}
	tree, err := parse(r, pictParser(), text)
	if err != nil {
		return err
	}
	for _, p := range r.Parameters {
		numeric := firstText(p) < 0
		var operands []pictOperand
		for _, v := range p.Values {
			operands = append(operands, c.operand(v.Names[0], numeric))
		}
		c.operands = append(c.operands, operands)
	}
	for _, constraint := range tree.All {
		f, err := c.constraint(constraint)
		if err != nil {
			return err
		}
		r.addConstraint(f, c.offset+constraint.Pos.Line, text[constraint.Pos.Offset:constraint.End.Pos.Offset+1])
	}
	return nil
}

// firstText returns the index of the first value that is no number, or -1.
func firstText(p Parameter) int {
	return slices.IndexFunc(p.Values, func(v Value) bool {
		_, ok := parseNumber(v.Names[0])
		return !ok
	})
}

// operand reads text as a number, if it is one and may be.
func (c *pictCompiler) operand(text string, numeric bool) pictOperand {
	o := pictOperand{text: c.fold(text)}
	if numeric {
		o.number, o.numeric = parseNumber(text)
	}
	return o
}

func (c *pictCompiler) constraint(k *pictConstraint) (logic.Formula, error) {
	if k.Only != nil {
		return c.or(k.Only)
	}
	parts := []logic.Formula{logic.And(), logic.And(), logic.And()}
	for i, part := range []*pictOr{k.If, k.Then, k.Else} {
		if part != nil {
			var err error
			if parts[i], err = c.or(part); err != nil {
				return logic.Formula{}, err
			}
		}
	}
	f := logic.Or(logic.Not(parts[0]), parts[1])
	if k.Else != nil {
		f = logic.And(f, logic.Or(parts[0], parts[2]))
	}
	return f, nil
}

func (c *pictCompiler) or(o *pictOr) (logic.Formula, error) {
	var alternatives []logic.Formula
	for _, and := range o.Terms {
		var terms []logic.Formula
		for _, clause := range and.Terms {
			f, err := c.clause(clause)
			if err != nil {
				return f, err
			}
			if len(clause.Nots)%2 == 1 {
				f = logic.Not(f)
			}
			terms = append(terms, f)
		}
		alternatives = append(alternatives, logic.And(terms...))
	}
	return logic.Or(alternatives...), nil
}

func (c *pictCompiler) clause(k *pictClause) (logic.Formula, error) {
	c.line = c.offset + k.Pos.Line
	switch {
	case k.Inner != nil:
		return c.or(k.Inner)
	case k.Term == nil:
		return c.function(k.Function)
	}
	f, err := c.term(k.Term)
	if k.Term.Negated {
		f = logic.Not(f)
	}
	return f, err
}

// function reads IsNegative(NAME) or IsPositive(NAME). Without a name they ask
// whether any value of the row is negative, or none is.
func (c *pictCompiler) function(call string) (logic.Formula, error) {
	function, name, _ := strings.Cut(strings.TrimSuffix(call, ")"), "(")
	first, end := 0, len(c.Parameters)
	if strings.TrimSpace(name) != "" {
		column, err := c.column(name)
		if err != nil {
			return logic.Formula{}, err
		}
		first, end = column, column+1
	}
	var negatives []logic.Formula
	for column := first; column < end; column++ {
		f, err := c.table([]int{column}, func(row []int) bool { return c.Parameters[column].Values[row[column]].Negative })
		if err != nil {
			return f, err
		}
		negatives = append(negatives, f)
	}
	if strings.EqualFold(function, "IsPositive") {
		return logic.Not(logic.Or(negatives...)), nil
	}
	return logic.Or(negatives...), nil
}

func unquote(token string) string { return unescape.Replace(token[1 : len(token)-1]) }

func (c *pictCompiler) term(t *pictTerm) (f logic.Formula, err error) {
	column, err := c.column(unquote(t.Parameter))
	if err != nil {
		return f, err
	}
	left, like := c.operands[column], strings.EqualFold(t.Operator, "LIKE")
	if like && left[0].numeric {
		return f, fmt.Errorf("LIKE needs text, but %s is numeric", t.Parameter)
	}
	holds := func(a, b pictOperand) bool { return a.holds(t.Operator, b) }
	if like {
		holds = func(a, b pictOperand) bool { return matches([]rune(b.text), []rune(a.text)) }
	}
	mismatch := func(token string, right pictOperand) error {
		why := "a parameter is numeric if all its values are numbers"
		if i := firstText(c.Parameters[column]); i >= 0 {
			why += fmt.Sprintf(", and %q is not", c.Parameters[column].Values[i].Names[0])
		}
		return fmt.Errorf("%s is %s, but %s is %s; %s", t.Parameter, left[0].kind(), token, right.kind(), why)
	}
	if strings.HasPrefix(t.Operand, "[") {
		other, err := c.column(unquote(t.Operand))
		if err != nil {
			return f, err
		}
		right := c.operands[other]
		if other == column {
			return f, fmt.Errorf("%s is compared with itself", t.Parameter)
		}
		if left[0].numeric != right[0].numeric {
			return f, mismatch(t.Operand, right[0])
		}
		return c.table([]int{column, other}, func(row []int) bool { return holds(left[row[column]], right[row[other]]) })
	}
	tokens := t.Set
	if tokens == nil {
		tokens = []string{t.Operand}
	}
	var alternatives []logic.Formula
	for _, token := range tokens {
		right := c.operand(token, true)
		if token[0] == '"' {
			right = c.operand(unquote(token), false)
		} else if !right.numeric {
			return f, fmt.Errorf("the number %s is out of range", token)
		}
		if left[0].numeric != right.numeric {
			return f, mismatch(token, right)
		}
		if f, err = c.table([]int{column}, func(row []int) bool { return holds(left[row[column]], right) }); err != nil {
			return f, err
		}
		alternatives = append(alternatives, f)
		if slices.Contains([]string{"", "=", "<>"}, t.Operator) && !slices.ContainsFunc(left, func(a pictOperand) bool { return a.holds("=", right) }) {
			c.warn("%s has no value %s", t.Parameter, token)
		}
	}
	return logic.Or(alternatives...), nil
}

// matches applies a pattern in which * is any text and ? any one character.
func matches(pattern, text []rune) bool {
	p, star, resume := 0, -1, 0
	for i := 0; i < len(text); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume, p = p, i, p+1
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[i]):
			p, i = p+1, i+1
		case star >= 0:
			resume++
			p, i = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}
