package eval

import (
	"slices"

	"github.com/odds/odds/internal/logic/source"
	"github.com/odds/odds/internal/prism/syntax"
	"github.com/odds/odds/internal/suggest"
)

// maxSize bounds an expression with its formulas written out, which can be
// exponentially longer than its text.
const maxSize = 10_000_000

// What an operation on doubles costs, where one on ints costs 1.
const fractionSteps, powerSteps = 8, 1000

var functions = []string{"min", "max", "floor", "ceil", "round", "pow", "mod", "log"}

// Call is Apply for a function.
func Call(f *Frame, line source.Line, name string, operands []*Node) (*Node, error) {
	wanted := len(operands)
	switch name {
	case "floor", "ceil", "round":
		wanted = 1
	case "pow", "mod", "log":
		wanted = 2
	case "min", "max":
	default:
		return nil, line.Errorf("there is no function %s%s", name, suggest.Hint(name, functions))
	}
	if len(operands) != wanted {
		return nil, line.Errorf("%s takes %s", name, [...]string{1: "one argument", 2: "two arguments"}[wanted])
	}
	return Apply(f, line, name, operands)
}

// Apply checks and compiles an operator. It folds what is constant, using f,
// but leaves what fails, since no state may ever come to evaluate it.
func Apply(f *Frame, line source.Line, op string, operands []*Node) (*Node, error) {
	if op == "-" && len(operands) == 1 {
		operands = []*Node{IntConstant(0), operands[0]}
	}
	n := &Node{Line: line, op: op, operands: operands, size: 1}
	if err := n.checkTypes(); err != nil {
		return nil, err
	}
	if simpler := n.simplify(); simpler != nil {
		return simpler, nil
	}
	n.mayRound = n.Type == Double && (op == "pow" || op == "^" || op == "log")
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
	if n.size > maxSize && !n.folded || n.depth > syntax.MaxDepth {
		return nil, line.Errorf("with its formulas written out, the expression takes more than %d steps or is nested more than %d deep", maxSize, syntax.MaxDepth)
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
	operands, wanted := n.operands, Double
	if n.op == "?" {
		if operands[0].Type != Bool {
			return n.Line.Errorf("the condition before ? has type %s, not bool", operands[0].Type)
		}
		operands = operands[1:]
	}
	switch n.op {
	case "!", "&", "|", "=>", "<=>":
		wanted = Bool
	case "mod":
		wanted = Int
	case "=", "!=", "?":
		if (operands[0].Type == Bool) != (operands[1].Type == Bool) {
			return n.Line.Errorf("%s cannot mix %s and %s", n.op, operands[0].Type, operands[1].Type)
		} else if operands[0].Type == Bool {
			wanted = Bool
		}
	}
	for _, operand := range operands {
		if !wanted.Accepts(operand.Type) {
			return n.Line.Errorf("%s cannot be applied to type %s", n.op, operand.Type)
		}
		n.Type = max(n.Type, operand.Type)
	}
	switch n.op {
	case "=", "!=", "<", "<=", ">", ">=":
		n.Type = Bool
	case "floor", "ceil", "round":
		n.Type = Int
	case "/", "log":
		n.Type = Double
	}
	return nil
}

// simplify drops the operands that constants make idle. It returns a node to
// use in place of n, or nil.
func (n *Node) simplify() *Node {
	switch n.op {
	case "&", "|":
		decisive := n.op == "|"
		if slices.ContainsFunc(n.operands, func(o *Node) bool { return o.folded && o.Bool(nil) == decisive }) {
			return BoolConstant(decisive)
		}
		n.operands = slices.DeleteFunc(slices.Clone(n.operands), (*Node).Folded)
		if len(n.operands) == 0 {
			return BoolConstant(!decisive)
		} else if len(n.operands) == 1 {
			return n.operands[0]
		}
	case "=>":
		if n.operands[0].folded && !n.operands[0].Bool(nil) {
			return BoolConstant(true)
		}
	case "?":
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
