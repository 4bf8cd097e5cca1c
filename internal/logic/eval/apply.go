package eval

import (
	"slices"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/source"
	"github.com/odds/odds/label"
)

// maxSize bounds an expression with its formulas written out, which can be
// exponentially longer than its text.
const maxSize = 10_000_000

// What an operation on doubles costs, where one on ints costs 1.
const fractionSteps, powerSteps = 8, 1000

// Literal compiles a number, true or false.
func Literal(e *expr.Expr) (*Node, error) {
	if e.Text == "true" || e.Text == "false" {
		return BoolConstant(e.Text == "true"), nil
	}
	kind, value, err := expr.Number(e.Text)
	switch whole, fits := value.Int32(); {
	case err != nil:
		return nil, e.Line().Errorf("%w", err)
	case Type(kind) == Double:
		return DoubleConstant(value), nil
	case fits:
		return IntConstant(whole), nil
	}
	return nil, e.Line().Errorf("%s does not fit in a 32-bit int; for a double, add .0", source.Abridge(e.Text))
}

// Apply checks and compiles an operator. It folds what is constant, using f,
// but leaves what fails, since no state may ever come to evaluate it.
func Apply(f *Frame, line source.Line, op expr.Op, operands []*Node) (*Node, error) {
	if op == expr.Negate {
		op, operands = expr.Subtract, []*Node{IntConstant(0), operands[0]}
	}
	n := &Node{Line: line, op: op, operands: operands, size: 1}
	if err := n.checkTypes(); err != nil {
		return nil, err
	}
	if simpler := n.simplify(); simpler != nil {
		return simpler, nil
	}
	n.mayRound = n.Type == Double && (op == expr.Pow || op == expr.Log)
	n.folded = true
	if n.mayRound {
		n.size = powerSteps
	} else if n.Type == Double {
		n.size = fractionSteps
	}
	for _, operand := range n.operands {
		n.size, n.depth = n.size+operand.size, max(n.depth, operand.depth+1)
		n.mayRound, n.folded = n.mayRound || operand.mayRound, n.folded && operand.folded
	}
	if n.size > maxSize && !n.folded || n.depth > expr.MaxDepth {
		return nil, line.Errorf("with its formulas written out, the expression takes more than %d steps or is nested more than %d deep", maxSize, expr.MaxDepth)
	}
	support, narrow := Support(n.operands)
	n.support, n.wide = support, !narrow
	switch n.Type {
	case Bool:
		n.compileBool()
	case Int:
		n.Int = n.compileInt()
	default:
		n.Real = n.compileDouble()
	}
	n.complete()
	if n.folded {
		if value := n.Fold(f); f.Err == nil {
			return value, nil
		}
		f.Err, n.folded = nil, false
	}
	return n, nil
}

func (n *Node) checkTypes() error {
	operands := n.operands
	if n.op == expr.Choose {
		if operands[0].Type != Bool {
			return n.Line.Errorf("the condition before ? has type %s, not bool", operands[0].Type)
		}
		operands = operands[1:]
	}
	wanted, widest := Type(n.op.Takes()), Bool
	if wanted == alike && (operands[0].Type == Bool) != (operands[1].Type == Bool) {
		return n.Line.Errorf("%s cannot mix %s and %s", n.op.Symbol(), operands[0].Type, operands[1].Type)
	}
	for _, operand := range operands {
		if wanted != alike && !wanted.Accepts(operand.Type) {
			return n.Line.Errorf("%s cannot be applied to type %s", n.op.Symbol(), operand.Type)
		}
		widest = max(widest, operand.Type)
	}
	n.Type = Type(n.op.Gives(label.Kind(widest)))
	return nil
}

// simplify drops the operands that constants make idle. It returns a node to
// use in place of n, or nil.
func (n *Node) simplify() *Node {
	switch n.op {
	case expr.And, expr.Or:
		decisive := n.op == expr.Or
		if slices.ContainsFunc(n.operands, func(o *Node) bool { return o.folded && o.Bool(nil) == decisive }) {
			return BoolConstant(decisive)
		}
		n.operands = slices.DeleteFunc(slices.Clone(n.operands), (*Node).Folded)
		if len(n.operands) == 0 {
			return BoolConstant(!decisive)
		} else if len(n.operands) == 1 {
			return n.operands[0]
		}
	case expr.Implies:
		if n.operands[0].folded && !n.operands[0].Bool(nil) {
			return BoolConstant(true)
		}
	case expr.Choose:
		if condition := n.operands[0]; condition.folded {
			chosen := n.operands[2-condition.Int(nil)]
			if chosen.Type == n.Type {
				return chosen
			}
			n.operands = []*Node{condition, chosen, chosen} // still an int, to be read as a double
		}
	}
	return nil
}
