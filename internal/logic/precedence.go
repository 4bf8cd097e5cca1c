package logic

import "github.com/alecthomas/participle/v2/lexer"

// PRISM's levels of precedence, loosest first. Unlike Go's, its ! is looser
// than a comparison.
const (
	levelImplies = iota
	levelIff
	levelOr
	levelAnd
	levelNot
	levelEquality
	levelOrder
	levelSum
	levelProduct
	levelPower
	levelNegate
)

var infixes = map[string]struct {
	op    operator
	level int
}{
	"=>": {opImplies, levelImplies}, "<=>": {opIff, levelIff},
	"|": {opOr, levelOr}, "||": {opOr, levelOr},
	"&": {opAnd, levelAnd}, "&&": {opAnd, levelAnd},
	"=": {opEqual, levelEquality}, "==": {opEqual, levelEquality}, "!=": {opUnequal, levelEquality},
	"<": {opLess, levelOrder}, "<=": {opAtMost, levelOrder}, ">=": {opAtLeast, levelOrder}, ">": {opGreater, levelOrder},
	"+": {opAdd, levelSum}, "-": {opSubtract, levelSum},
	"*": {opMultiply, levelProduct}, "/": {opDivide, levelProduct},
	"^": {opPow, levelPower},
}

// A climber makes a tree of a flat run of operands and operators.
type climber struct {
	*builder
	operand  *operandSyntax
	prefixes []lexer.Token // those of operand not yet taken
	rest     []infixSyntax
}

// climb takes as much as binds at least as tightly as level.
func (c *climber) climb(level int) *term {
	left := c.prefixed(level)
	for previous := opConstant; len(c.rest) > 0; {
		next := c.rest[0]
		infix := infixes[next.Operator.Value]
		if infix.level < level {
			break
		}
		if infix.op == previous && (previous == opImplies || previous == opPow) {
			c.fail(c.at(next.Operator), "a %[1]s b %[1]s c can be read in two ways; add parentheses", next.Operator.Value)
		}
		previous = infix.op
		c.operand, c.prefixes, c.rest = next.Operand, next.Operand.Prefixes, c.rest[1:]
		left = c.term(infix.op, next.Operator, left, c.climb(infix.level+1))
	}
	return left
}

func (c *climber) prefixed(level int) *term {
	if len(c.prefixes) == 0 {
		return c.primary(c.operand)
	}
	prefix := c.prefixes[0]
	c.prefixes = c.prefixes[1:]
	if prefix.Value == "-" {
		return c.term(opNegate, prefix, c.climb(levelNegate))
	}
	return c.term(opNot, prefix, c.climb(max(level, levelNot)))
}
