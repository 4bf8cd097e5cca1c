package logic

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/odds/odds/label"
)

var symbols = map[operator]string{
	opNot: "!", opAnd: "&", opOr: "|", opIff: "<=>", opImplies: "=>",
	opEqual: "=", opUnequal: "!=", opLess: "<", opAtMost: "<=", opAtLeast: ">=", opGreater: ">",
	opNegate: "-", opAdd: "+", opSubtract: "-", opMultiply: "*", opDivide: "/",
	opMin: "min", opMax: "max", opFloor: "floor", opCeil: "ceil", opRound: "round", opPow: "pow", opMod: "mod", opLog: "log",
	opNext: "X", opEventually: "F", opAlways: "G", opUntil: "U", opWeakUntil: "W", opRelease: "R",
}

// print writes a bound term in PRISM's syntax. It never leans on precedence, in
// which the readers differ. A reward operator's text must be its reward's name.
func (t *term) print() string {
	symbol := symbols[t.op]
	switch {
	case t.op == opConstant:
		return printConstant(t.value)
	case t.op == opIrrational:
		return t.text + "(...)"
	case t.op == opLabel:
		return strconv.Quote(t.value.Text)
	case t.op == opVariable:
		return t.text
	case t.op == opNot || t.op == opNegate:
		return symbol + t.operands[0].enclosed()
	case t.op == opChoose:
		return t.operands[0].enclosed() + " ? " + t.operands[1].enclosed() + " : " + t.operands[2].enclosed()
	case t.op == opThreshold:
		return t.operands[0].printMeasure(symbols[t.relation] + t.operands[1].print())
	case t.op == opFilter:
		return "filter(" + t.text + ", " + t.printOperands() + ")"
	case t.op.measures():
		return t.printMeasure("=?")
	case t.op.temporal() && len(t.operands) == 1:
		return symbol + t.printWindow() + " " + t.operands[0].enclosed()
	case t.op.temporal():
		symbol += t.printWindow()
	case t.op >= opMin:
		return symbol + "(" + t.printOperands() + ")"
	}
	return t.operands[0].enclosed() + " " + symbol + " " + t.operands[1].enclosed()
}

func (t *term) enclosed() string {
	text := t.print()
	if t.op == opLabel || t.op == opVariable || opMin <= t.op && t.op <= opLog || t.op == opFilter ||
		t.op == opConstant && (t.kind == label.String || !strings.ContainsAny(text, "-/")) {
		return text
	}
	return "(" + text + ")"
}

func (t *term) printOperands() string {
	texts := make([]string, len(t.operands))
	for i, operand := range t.operands {
		texts[i] = operand.print()
	}
	return strings.Join(texts, ", ")
}

func (t *term) printMeasure(ask string) string {
	name, inside := "R{"+strconv.Quote(t.text)+"}", ""
	switch t.op {
	case opProbability:
		name, inside = "P", t.operands[0].print()
		if len(t.operands) == 2 {
			inside += " || " + t.operands[1].print()
		}
	case opSteady:
		name, inside = "S", t.operands[0].print()
	case opReachReward:
		inside = "F " + t.operands[0].enclosed()
	case opTotalReward:
		inside = "C"
	case opCumulativeReward:
		inside = "C<=" + t.limits.window.Upper.RatString()
	case opInstantReward:
		inside = "I=" + t.limits.window.Upper.RatString()
	default:
		inside = "S"
	}
	return name + ask + " [ " + inside + " ]"
}

func (t *term) printWindow() string {
	if t.limits == nil {
		return ""
	}
	orEqual := map[bool]string{false: "="}
	switch w := t.limits.window; {
	case w.Lower == nil:
		return "<" + orEqual[w.UpperOpen] + w.Upper.RatString()
	case w.Upper == nil:
		return ">" + orEqual[w.LowerOpen] + w.Lower.RatString()
	default:
		return "[" + w.Lower.RatString() + "," + w.Upper.RatString() + "]"
	}
}

func printConstant(value label.Value) string {
	switch value.Kind {
	case label.Bool:
		return strconv.FormatBool(value.Bool)
	case label.String:
		return strconv.Quote(value.Text)
	}
	whole := func(n *big.Int) string {
		if n.BitLen() < 32 {
			return n.String()
		}
		return n.String() + ".0" // too large for PRISM's integers
	}
	x := value.Number
	if places, exact := x.FloatPrec(); x.IsInt() {
		return whole(x.Num())
	} else if exact {
		return x.FloatString(places)
	}
	return whole(x.Num()) + "/" + whole(x.Denom())
}
