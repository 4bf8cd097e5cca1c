package eval_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/logic/eval"
	"github.com/odds/odds/internal/logic/expr"
)

// x and y share a word.
var variables = map[string]*eval.Variable{
	"x": {Index: 0, Type: eval.Int, Low: -3, High: 3, Mask: 7},
	"y": {Index: 1, Type: eval.Int, Low: 0, High: 200, Shift: 3, Mask: 255},
	"b": {Index: 2, Type: eval.Bool, High: 1, Word: 1, Mask: 1},
}

func state(x, y, b int64) *eval.Frame {
	f := &eval.Frame{Words: make([]uint64, 2)}
	variables["x"].Set(f.Words, x)
	variables["y"].Set(f.Words, y)
	variables["b"].Set(f.Words, b)
	return f
}

func compile(t *testing.T, text string) *eval.Node {
	t.Helper()
	var build func(e *expr.Expr) *eval.Node
	build = func(e *expr.Expr) *eval.Node {
		var operands []*eval.Node
		for _, operand := range e.Operands {
			operands = append(operands, build(operand))
		}
		var node *eval.Node
		var err error
		switch e.Op {
		case expr.Variable:
			node = eval.Read(variables[e.Text])
		case expr.Constant:
			node, err = eval.Literal(e)
		case expr.Call:
			op, _ := expr.Function(e.Text, len(operands))
			node, err = eval.Apply(new(eval.Frame), e.Line(), op, operands)
		default:
			node, err = eval.Apply(new(eval.Frame), e.Line(), e.Op, operands)
		}
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		return node
	}
	tree, err := expr.Model.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return build(tree)
}

// Each condition takes another short cut.
var conditions = map[string]func(x, y int64, b bool) bool{
	"x=1 & y=2 & b":           func(x, y int64, b bool) bool { return x == 1 && y == 2 && b },
	"x=1 & x=2 | x=9 | !b":    func(_, _ int64, b bool) bool { return !b },
	"2-x <= y-1":              func(x, y int64, _ bool) bool { return 2-x <= y-1 },
	"x*y > -x":                func(x, y int64, _ bool) bool { return x*y > -x },
	"b => x+y != 2":           func(x, y int64, b bool) bool { return !b || x+y != 2 },
	"b <=> x<0":               func(x, _ int64, b bool) bool { return b == (x < 0) },
	"(b ? x : y) >= 1":        func(x, y int64, b bool) bool { return b && x >= 1 || !b && y >= 1 },
	"min(x,y,1) = max(x,0)":   func(x, y int64, _ bool) bool { return min(x, y, 1) == max(x, 0) },
	"min(x/2,y,1) < 0.75":     func(x, y int64, _ bool) bool { return x < 2 || y == 0 },
	"y>0 & mod(x,y) = 1":      func(x, y int64, _ bool) bool { return y > 0 && (x%y+y)%y == 1 },
	"floor(x/2) = x^2-y":      func(x, y int64, _ bool) bool { return x>>1 == x*x-y },
	"false & mod(1,0)=0 | !b": func(_, _ int64, b bool) bool { return !b },
}

func TestConditionsAndTheirBounds(t *testing.T) {
	for text, holds := range conditions {
		node := compile(t, text)
		for n := range int64(7 * 5 * 2) {
			x, y, b := n%7-3, n/7%5, n/35
			f := state(x, y, b)
			if got := node.Bool(f); got != holds(x, y, b == 1) || f.Err != nil {
				t.Fatalf("%s is %v, %v at x=%d y=%d b=%d", text, got, f.Err, x, y, b)
			}
			for width := range int64(3) {
				box := []eval.Range{{Low: max(-3, x-width), High: x}, {Low: y, High: y + width/2}, {Low: b, High: b}}
				bounds, value := node.Over(box, f), node.Int(f)
				if value < bounds.Low || value > bounds.High || width == 0 && !bounds.Fixed() {
					t.Fatalf("%s has the bounds %v over %v, but is %d there", text, bounds, box, value)
				}
			}
		}
	}
}

func TestFailuresWaitForAState(t *testing.T) {
	for text, want := range map[string]string{
		"2147483647+x": "32-bit", "-2147483647-2*x": "32-bit", "65536*(32767+x)": "32-bit", "pow(2,30+x)": "32-bit", "ceil(x*2147483647.5)": "32-bit",
		"pow(2,-x)": "negative power -1", "mod(1,1-x)": "not positive", "floor(1/(1-x))": "does not fit",
	} {
		node, sound, failing := compile(t, text), state(0, 0, 0), state(1, 0, 0)
		node.Int(sound)
		node.Int(failing)
		if sound.Err != nil || failing.Err == nil || !strings.Contains(failing.Err.Error(), want) {
			t.Errorf("%s gives %v at x=0, and %v at x=1; want %q there", text, sound.Err, failing.Err, want)
		}
	}
}

func TestSieveFindsTheConditionOfAState(t *testing.T) {
	var nodes []*eval.Node
	for y := range 100 {
		nodes = append(nodes, compile(t, fmt.Sprintf("y=%d & x>0", y)))
	}
	sieve, rest := eval.NewSieve(append(nodes, compile(t, "y>5")))
	if !slices.Equal(rest, []int{100}) {
		t.Errorf("the sieve leaves out %v", rest)
	}
	for y, want := range map[int64][]int{0: {0}, 77: {77}, 100: nil} {
		if got := sieve.Candidates(nil, state(1, y, 0)); !slices.Equal(got, want) {
			t.Errorf("at y=%d the candidates are %v", y, got)
		}
	}
}
