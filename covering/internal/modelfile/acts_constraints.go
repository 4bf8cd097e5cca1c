package modelfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/covering/internal/logic"
)

// An actsExpression is flat; precedence groups it afterwards.
type actsExpression struct {
	First *actsOperand `parser:"@@"`
	Rest  []actsStep   `parser:"@@*"`
}

type actsStep struct {
	Operator string       `parser:"@Operator"`
	Operand  *actsOperand `parser:"@@"`
}

type actsOperand struct {
	Prefixes []string        `parser:"@( '!' | '-' )*"`
	Inner    *actsExpression `parser:"( '(' @@ ')'"`
	Token    string          `parser:"| @( Word | String ) )"`
}

var actsParser = sync.OnceValue(func() *participle.Parser[actsExpression] {
	return participle.MustBuild[actsExpression](
		participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
			{Name: "space", Pattern: `[\s\p{Zs}]+`},
			{Name: "Word", Pattern: `[\pL\pM\pN_$.]+`},
			{Name: "String", Pattern: `"[^"]*"`},
			{Name: "Operator", Pattern: `=>|&&|\|\||[=!<>]=|[-+*/%<>=]`},
			{Name: "Punctuation", Pattern: `[()!]`},
		})), participle.UseLookahead(0))
})

// The operators, loosest first.
var precedence = [][]string{{"=>"}, {"||"}, {"&&"}, {"=", "==", "!=", "<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}

const (
	implication = iota
	disjunction
	conjunction
	comparison
)

// An actsValue is a compiled expression. Its type says which fields are set.
type actsValue struct {
	kind    actsType
	formula logic.Formula                 // boolean
	number  func(row []int) (int64, bool) // int, and a plain boolean; false after a division by zero
	text    func(row []int) string        // enum
	columns []int                         // that number and text read
	word    string                        // if it is a bare word that names no parameter
}

func (a *actsReader) readConstraint(line string) error {
	tree, err := parse(a.reader, actsParser(), line)
	if err != nil {
		return err
	}
	v, err := a.expression(*tree, implication)
	if err != nil {
		return err
	}
	if err := a.expect(v, boolean, "a constraint"); err != nil {
		return err
	}
	a.addConstraint(v.formula, a.line, line)
	return nil
}

func (a *actsReader) expect(v actsValue, kind actsType, user string) error {
	if v.kind == kind {
		return nil
	}
	if _, err := a.column(v.word); v.word != "" && v.kind == enum {
		return err
	}
	return fmt.Errorf("%s needs the type %s, not %s", user, kind, v.kind)
}

func (a *actsReader) expression(e actsExpression, level int) (v actsValue, err error) {
	if len(e.Rest) == 0 {
		return a.operand(e.First)
	}
	var parts []actsValue
	var operators []string
	for first, from, i := e.First, 0, 0; i <= len(e.Rest); i++ {
		if i < len(e.Rest) && !slices.Contains(precedence[level], e.Rest[i].Operator) {
			continue
		}
		if v, err = a.expression(actsExpression{first, e.Rest[from:i]}, level+1); err != nil {
			return v, err
		}
		parts = append(parts, v)
		if i < len(e.Rest) {
			operators, first, from = append(operators, e.Rest[i].Operator), e.Rest[i].Operand, i+1
		}
	}
	switch {
	case len(parts) == 1:
		return parts[0], nil
	case level > comparison:
		return a.calculate(parts, operators)
	case level < comparison:
		return a.connect(parts, level)
	case len(parts) > 2:
		return v, errors.New("comparisons cannot be chained; join them with &&")
	}
	return a.compare(parts[0], operators[0], parts[1])
}

func (a *actsReader) connect(parts []actsValue, level int) (actsValue, error) {
	if level == implication && len(parts) > 2 {
		return actsValue{}, errors.New("a => b => c is ambiguous; add parentheses")
	}
	terms := make([]logic.Formula, len(parts))
	for i, part := range parts {
		if err := a.expect(part, boolean, precedence[level][0]); err != nil {
			return part, err
		}
		terms[i] = part.formula
	}
	switch level {
	case conjunction:
		return actsValue{kind: boolean, formula: logic.And(terms...)}, nil
	case implication:
		terms[0] = logic.Not(terms[0])
	}
	return actsValue{kind: boolean, formula: logic.Or(terms...)}, nil
}

func union(parts ...actsValue) []int {
	var columns []int
	for _, part := range parts {
		columns = append(columns, part.columns...)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

func (a *actsReader) calculate(parts []actsValue, operators []string) (actsValue, error) {
	for i, part := range parts {
		if err := a.expect(part, integer, operators[max(i-1, 0)]); err != nil {
			return part, err
		}
	}
	return actsValue{kind: integer, columns: union(parts...), number: func(row []int) (int64, bool) {
		x, defined := parts[0].number(row)
		for i, operator := range operators {
			y, ok := parts[i+1].number(row)
			if !defined || !ok || y == 0 && (operator == "/" || operator == "%") {
				return 0, false
			}
			a.overflow = a.overflow || max(x, y) > math.MaxInt32 || min(x, y) < math.MinInt32
			switch operator {
			case "+":
				x += y
			case "-":
				x -= y
			case "*":
				x *= y
			case "/":
				x /= y
			case "%":
				x %= y
			}
		}
		return x, true
	}}, nil
}

func (a *actsReader) compare(left actsValue, operator string, right actsValue) (v actsValue, err error) {
	if left.kind != enum && right.kind == enum && len(right.columns) > 0 || len(left.columns) == 0 && left.kind == enum {
		left, right = right, left
		operator = strings.NewReplacer("<", ">", ">", "<").Replace(operator)
	}
	if left.kind == enum && right.word != "" {
		right.kind = enum // a value such as 10 or true, written without quotes
	}
	if left.kind == boolean && right.kind == enum && len(right.columns) == 0 {
		if _, ok := truthOf(right.text(nil)); ok {
			right, _ = a.token(right.text(nil)) // "true" in quotes
		}
	}
	if err := a.expect(right, left.kind, operator); err != nil {
		return v, err
	}
	if left.kind != integer && ordered(operator, -1) != ordered(operator, 1) {
		return v, fmt.Errorf("%s needs the type int, not %s", operator, left.kind)
	}
	v.kind = boolean
	switch left.kind {
	case boolean:
		v.formula, err = a.equivalence(left, right)
		if operator == "!=" {
			v.formula = logic.Not(v.formula)
		}
	case enum:
		if err := a.checkEnum(left, right); err != nil {
			return v, err
		}
		v.formula, err = a.table(union(left, right), func(row []int) bool {
			return ordered(operator, strings.Compare(left.text(row), right.text(row)))
		})
	case integer:
		v.formula, err = a.table(union(left, right), func(row []int) bool {
			x, xDefined := left.number(row)
			y, yDefined := right.number(row)
			return xDefined && yDefined && ordered(operator, cmp.Compare(x, y))
		})
		if a.overflow {
			err = errors.New("the arithmetic needs more than 32 bits")
		}
	}
	return v, err
}

// equivalence repeats each side, so nesting doubles the formula and is charged for.
func (a *actsReader) equivalence(left, right actsValue) (logic.Formula, error) {
	for _, sides := range [][2]actsValue{{left, right}, {right, left}} {
		if constant, other := sides[0], sides[1]; constant.number != nil && len(constant.columns) == 0 {
			if truth, _ := constant.number(nil); truth == 0 {
				return logic.Not(other.formula), nil
			}
			return other.formula, nil
		}
	}
	a.tableCells += float64(8 * (left.formula.Size() + right.formula.Size()))
	if a.tableCells > maxTableCells {
		return logic.Formula{}, errors.New("comparisons of conditions nest too deeply")
	}
	return logic.And(logic.Or(logic.Not(left.formula), right.formula), logic.Or(left.formula, logic.Not(right.formula))), nil
}

// checkEnum catches misspelt names, which would otherwise be constants.
func (a *actsReader) checkEnum(left, right actsValue) error {
	if len(right.columns) > 0 {
		return nil
	}
	if len(left.columns) == 0 {
		_, err := a.column(cmp.Or(right.word, left.word, right.text(nil)))
		return cmp.Or(err, errors.New("the name of a parameter takes no quotes"))
	}
	p := a.Parameters[left.columns[0]]
	if slices.ContainsFunc(p.Values, func(v Value) bool { return a.fold(v.Names[0]) == right.text(nil) }) {
		return nil
	}
	return fmt.Errorf("%s has no value %q", p.Name, right.text(nil))
}

func (a *actsReader) operand(o *actsOperand) (v actsValue, err error) {
	if o.Inner != nil {
		v, err = a.expression(*o.Inner, implication)
	} else {
		v, err = a.token(o.Token)
	}
	for _, prefix := range o.Prefixes {
		if err == nil {
			err = a.expect(v, map[string]actsType{"!": boolean, "-": integer}[prefix], prefix)
		}
	}
	switch {
	case err != nil || len(o.Prefixes)%2 == 0:
		return v, err
	case v.kind == boolean:
		return actsValue{kind: boolean, formula: logic.Not(v.formula)}, nil
	}
	positive := v.number
	return actsValue{kind: integer, columns: v.columns, number: func(row []int) (int64, bool) {
		x, defined := positive(row)
		a.overflow = a.overflow || x == math.MinInt64
		return -x, defined
	}}, nil
}

func (a *actsReader) token(token string) (v actsValue, err error) {
	if c, ok := a.columns[a.fold(token)]; ok && token[0] != '"' {
		v = actsValue{
			kind: a.types[c], columns: []int{c},
			number: func(row []int) (int64, bool) { return a.numbers[c][row[c]], true },
			text:   func(row []int) string { return a.fold(a.Parameters[c].Values[row[c]].Names[0]) },
		}
		if v.kind == boolean {
			v.formula = logic.Where(c, a.sizes[c], func(value int) bool { return a.numbers[c][value] == 1 })
		}
		return v, nil
	}
	v = actsValue{kind: enum, text: func([]int) string { return a.fold(strings.Trim(token, `"`)) }}
	if token[0] == '"' {
		return v, nil
	}
	n, isTruth := truthOf(token)
	if isTruth {
		v.kind, v.formula = boolean, []logic.Formula{logic.Or(), logic.And()}[n]
	} else if n, err = strconv.ParseInt(token, 10, 64); err == nil {
		v.kind = integer
	}
	v.word, v.number = token, func([]int) (int64, bool) { return n, true }
	return v, nil
}
