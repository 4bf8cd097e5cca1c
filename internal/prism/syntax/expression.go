package syntax

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/logic/source"
)

// MaxDepth is how deep an expression may nest.
const MaxDepth = 10_000

// Form is the shape of an expression.
type Form uint8

// The forms.
const (
	Literal  Form = iota // a number, true or false
	Name                 // a variable, constant or formula
	Call                 // Text is the function
	Operator             // Text is the mark; & and | take any number of operands, and ? takes three
)

// An Expr is an expression. It parses itself by precedence climbing, which
// takes one step for each token where a grammar takes one for each level.
type Expr struct {
	Line     source.Line
	Form     Form
	Text     string
	Operands []*Expr
}

// PRISM's levels of precedence, loosest first.
const (
	conditionLevel = iota + 1
	impliesLevel
	iffLevel
	orLevel
	andLevel
	notLevel
	equalityLevel
	orderLevel
	sumLevel
	productLevel
	powerLevel
	minusLevel
)

var infixLevels = map[string]int{
	"?": conditionLevel, "=>": impliesLevel, "<=>": iffLevel, "|": orLevel, "&": andLevel,
	"=": equalityLevel, "!=": equalityLevel, "<": orderLevel, "<=": orderLevel, ">": orderLevel, ">=": orderLevel,
	"+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "^": powerLevel,
}

// Parse implements participle.Parseable.
func (e *Expr) Parse(tokens *lexer.PeekingLexer) error {
	first := tokens.Peek()
	switch first.Value {
	case "(", "!", "-", "true", "false", "func":
	default:
		if first.Type != nameToken && first.Type != numberToken {
			return participle.NextMatch
		}
	}
	c := climber{tokens: tokens}
	*e = *c.expression(conditionLevel)
	return c.err
}

// ParseExpr reads text that holds one expression.
func ParseExpr(name, text string) (*Expr, error) {
	tokens, err := lexer.Upgrade(newScanner(name, text))
	if err != nil {
		return nil, explain(err)
	}
	c := climber{tokens: tokens}
	e := c.expression(conditionLevel)
	if !tokens.Peek().EOF() {
		c.unexpected("an operator")
	}
	return e, explain(c.err)
}

// A climber reads no further once it has an error.
type climber struct {
	tokens *lexer.PeekingLexer
	depth  int
	err    error
}

func (c *climber) unexpected(wanted string) {
	if token := c.tokens.Peek(); c.err == nil {
		c.err = participle.Errorf(token.Pos, "unexpected %s; expected %s", describe(*token), wanted)
	}
}

func (c *climber) accept(mark string) bool {
	found := c.err == nil && c.tokens.Peek().Value == mark
	if found {
		c.tokens.Next()
	}
	return found
}

func (c *climber) expect(mark string) {
	if !c.accept(mark) {
		c.unexpected(`"` + mark + `"`)
	}
}

func (c *climber) node(form Form, operands ...*Expr) *Expr {
	token := c.tokens.Next()
	return &Expr{Line(token.Pos), form, token.Value, operands}
}

// expression reads operators of the given level and tighter.
func (c *climber) expression(loosest int) *Expr {
	c.depth++
	if c.depth > MaxDepth && c.err == nil {
		c.err = participle.Errorf(c.tokens.Peek().Pos, "the expression is nested more than %d deep", MaxDepth)
	}
	left := c.operand()
	for c.err == nil {
		level := infixLevels[c.tokens.Peek().Value]
		if level < loosest {
			break
		}
		left = c.node(Operator, left)
		switch level {
		case conditionLevel:
			left.Operands = append(left.Operands, c.expression(level))
			c.expect(":")
			left.Operands = append(left.Operands, c.expression(level))
		case impliesLevel, powerLevel: // these group to the right
			left.Operands = append(left.Operands, c.expression(level))
		default:
			for more := true; more; more = (level == orLevel || level == andLevel) && c.accept(left.Text) {
				left.Operands = append(left.Operands, c.expression(level+1))
			}
		}
	}
	c.depth--
	return left
}

func (c *climber) operand() *Expr {
	switch token := c.tokens.Peek(); {
	case c.err != nil:
	case token.Type == numberToken || token.Value == "true" || token.Value == "false":
		return c.node(Literal)
	case token.Type == nameToken:
		name := c.node(Name)
		if c.accept("(") {
			c.arguments(name)
		}
		return name
	case token.Value == "!" || token.Value == "-":
		prefix, level := c.node(Operator), minusLevel
		if prefix.Text == "!" {
			level = notLevel
		}
		prefix.Operands = []*Expr{c.expression(level)}
		return prefix
	case c.accept("("):
		inner := c.expression(conditionLevel)
		c.expect(")")
		return inner
	case c.accept("func"):
		c.expect("(")
		if c.tokens.Peek().Type != nameToken {
			c.unexpected("a function's name")
			break
		}
		name := c.node(Name)
		c.expect(",")
		c.arguments(name)
		return name
	default:
		c.unexpected("an expression")
	}
	return &Expr{}
}

func (c *climber) arguments(call *Expr) {
	call.Form = Call
	for more := true; more; more = c.accept(",") {
		call.Operands = append(call.Operands, c.expression(conditionLevel))
	}
	c.expect(")")
}
