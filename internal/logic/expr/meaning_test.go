package expr_test

import (
	"errors"
	"math"
	"testing"

	"github.com/odds/odds/internal/logic/expr"
	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/label"
)

// On these operands, doubles are exact or overflow, so package math is an oracle.
func TestArithmeticIsThatOfDoubles(t *testing.T) {
	operands := []float64{math.Inf(-1), -4, -0.5, 0, 0.25, 1, 2, math.Inf(1), math.NaN()}
	for _, x := range operands {
		for _, y := range operands {
			a, b := number.FromFloat(x), number.FromFloat(y)
			results := map[expr.Op]float64{expr.Add: x + y, expr.Subtract: x - y, expr.Multiply: x * y, expr.Divide: x / y, expr.Min: min(x, y), expr.Max: max(x, y), expr.Pow: math.Pow(x, y)}
			for op, want := range results {
				got, err := expr.Calculate(op, label.Float, number.MaxBits, a, b)
				irrational := op == expr.Pow && (x == 0.25 && y == 0.25 || x == 2 && (y == 0.25 || y == -0.5))
				if errors.Is(err, expr.ErrRounded) != irrational || got.Float() != want && (!got.NaN() || !math.IsNaN(want)) {
					t.Errorf("%v %s %v is %v, %v; want %v", x, op.Symbol(), y, got, err, want)
				}
			}
			verdicts := map[expr.Op]bool{expr.Equal: x == y, expr.Unequal: x != y, expr.Less: x < y, expr.AtMost: x <= y, expr.AtLeast: x >= y, expr.Greater: x > y}
			for op, want := range verdicts {
				if expr.Compare(op, a, b) != want {
					t.Errorf("%v %s %v is not %v", x, op.Symbol(), y, want)
				}
			}
		}
	}
}

func TestFunctionsThatGiveInts(t *testing.T) {
	for _, c := range []struct {
		op         expr.Op
		x, y, want string // want is "" for an error
	}{
		{expr.Floor, "-3/2", "", "-2"}, {expr.Ceil, "-3/2", "", "-1"}, {expr.Round, "-3/2", "", "-1"}, {expr.Round, "5/2", "", "3"},
		{expr.Floor, "1e20/3", "", "33333333333333333333"}, {expr.Mod, "-7", "3", "2"}, {expr.Mod, "1e30", "7", "1"},
		{expr.Mod, "7", "0", ""}, {expr.Mod, "7", "-3", ""}, {expr.Mod, "1/2", "3", ""},
		{expr.Pow, "2", "64", "18446744073709551616"}, {expr.Pow, "-1", "1e30", "1"}, {expr.Pow, "0", "0", "1"},
		{expr.Pow, "2", "-1", ""}, {expr.Pow, "2", "200", ""}, {expr.Multiply, "1e30", "1e30", ""},
	} {
		var operands []number.Real
		for _, text := range []string{c.x, c.y} {
			if x, ok := number.Parse(text); ok {
				operands = append(operands, x)
			}
		}
		got, err := expr.Calculate(c.op, label.Int, 128, operands...)
		if (err != nil) != (c.want == "") || err == nil && got.Rat().RatString() != c.want {
			t.Errorf("%s of %v is %v, %v; want %q", c.op.Symbol(), operands, got, err, c.want)
		}
	}
}
