package expr_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/odds/odds/internal/logic/expr"
)

// show writes a tree with each operator before its operands.
func show(e *expr.Expr) string {
	if e == nil {
		return "_"
	}
	parts := []string{cmp.Or(e.Op.Symbol(), e.Text)}
	if e.Op == expr.Threshold {
		parts[0] = e.Relation.Symbol()
	}
	if b := e.Bounds; b != nil {
		parts[0] += "{" + show(b.Reward) + "," + show(b.Lower) + "," + show(b.Upper) + "}"
	}
	for _, operand := range e.Operands {
		parts = append(parts, show(operand))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// wantTrees takes "" for a text that must be refused.
func wantTrees(t *testing.T, dialect expr.Dialect, trees map[string]string) {
	t.Helper()
	for text, want := range trees {
		e, err := dialect.Parse(text)
		switch {
		case err != nil && want != "":
			t.Errorf("%s in dialect %d: %v", text, dialect, err)
		case err == nil && show(e) != want:
			t.Errorf("%s in dialect %d is %s, want %q", text, dialect, show(e), want)
		}
	}
}

func TestPrecedenceIsPRISMs(t *testing.T) {
	connectives := map[string]string{
		"a | b & c": "(| a (& b c))", "a & b & c": "(& a b c)", "!a & b": "(& (! a) b)", "a <=> b | c": "(<=> a (| b c))",
		"a => b <=> c": "(=> a (<=> b c))", "a => b => c": "(=> a (=> b c))", "a <=> b <=> c": "(<=> (<=> a b) c)",
		"a // comment\r& b": "(& a b)", "a &": "", "(a": "", "a b": "", "": "",
	}
	arithmetic := map[string]string{
		"1+2*3": "(+ 1 (* 2 3))", "7-2-1": "(- (- 7 2) 1)", "8/4/2": "(/ (/ 8 4) 2)", "2^3^2": "(pow 2 (pow 3 2))",
		"-2^2": "(pow (- 2) 2)", "2^-1": "(pow 2 (- 1))", "!x=1": "(! (= x 1))", "x<1 = y>=2": "(= (< x 1) (>= y 2))",
		"a => b ? 1 : c ? 2 : 3": "(? (=> a b) 1 (? c 2 3))", "func(max, x, .5e-1)": "(max x .5e-1)", "f()": "",
	}
	for _, dialect := range []expr.Dialect{expr.Model, expr.Property, expr.Actions} {
		wantTrees(t, dialect, connectives)
	}
	wantTrees(t, expr.Model, arithmetic)
	wantTrees(t, expr.Property, arithmetic)
}

func TestModelsHaveNothingOfProperties(t *testing.T) {
	wantTrees(t, expr.Model, map[string]string{"P+F": "(+ P F)", "x==1": "", "a && b": "", `"end"`: "", "a.b": "", "é": "", "(a U b)": "", "init": ""})
}

func TestProperties(t *testing.T) {
	wantTrees(t, expr.Property, map[string]string{
		`Walk.é == "a\"" || init`:        `(| (= Walk.é "a\"") init)`,
		`P=? [ X a U<=3 F b & c ]`:       "(P (U{_,_,3} (X a) (F (& b c))))",
		`P>1/2 [ F[1,k] a || G b ]`:      "(> (P (F{_,1,k} a) (G b)) (/ 1 2))",
		`P=? [ F a || b ]`:               "(P (F (| a b)))",
		`P=? [ F<=T (a) ]`:               "(P (F{_,_,T} a))",
		`P=? [ F<=min(T,2) a ]`:          "(P (F{_,_,(min T 2)} a))",
		`P=? [ G^{rew{"r"}>=2} a ]`:      `(P (G{"r",2,_} a))`,
		`S<T & S<T [ a ]`:                "(& (< S T) (< (S a) T))",
		`R{2}=? [ C<=k ] + R=? [ I=1 ]`:  "(+ R{2,_,k} R{_,_,1})",
		`P=? [ F a {b}{max} ]`:           "(max (P (F a)) b)",
		`filter(+, x) * filter(|, a, b)`: "(* (sum x true) (exists a b))",
		`P=? [ a & F b ]`:                "",
		`P=? [ a U b U c ]`:              "",
	})
}

func TestMeasuresKeepMinAndMax(t *testing.T) {
	for text, want := range map[string]expr.Optimum{
		"P=? [ F a ]": expr.Unspecified, "Pmin=? [ F a ]": expr.Minimum, "Pmax>0 [ F a ]": expr.Maximum, "P max=? [ F a ]": expr.Maximum,
		"Rmin=? [ C ]": expr.Minimum, `R{"r"}max=? [ S ]`: expr.Maximum, "Tmax=? [ F a ]": expr.Maximum, "S min=? [ a ]": expr.Minimum,
	} {
		e, err := expr.Property.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if e.Op == expr.Threshold {
			e = e.Operands[0]
		}
		if e.Optimum != want {
			t.Errorf("%s has the optimum %d, want %d", text, e.Optimum, want)
		}
	}
}

func TestActions(t *testing.T) {
	wantTrees(t, expr.Actions, map[string]string{
		"G (P => F const)": "(G (=> P (F const)))", "F a | b": "(F (| a b))", "a || F b": "(| a (F b))", "F !G a.1": "(F (! (G a.1)))",
		"a & !X b U S": "(U (& a (! (X b))) S)", "F a & F b": "", "!F a & b": "", "a & F b & c": "", "F<=1 a": "", "a=b": "", "f(a)": "",
	})
}

func TestOnlyNestingIsLimited(t *testing.T) {
	e, err := expr.Model.Parse(strings.Repeat("a|", 2*expr.MaxDepth) + "a")
	if err != nil || len(e.Operands) != 2*expr.MaxDepth+1 {
		t.Errorf("a long disjunction gives %v", err)
	}
	for _, opener := range []string{"(", "!", "2^", "a?b:", "P>", "P>0 [ F<="} {
		_, err := expr.Property.Parse(strings.Repeat(opener, 2*expr.MaxDepth))
		if err == nil || !strings.Contains(err.Error(), "nested more than") {
			t.Errorf("%s repeated gives %v", opener, err)
		}
	}
}
