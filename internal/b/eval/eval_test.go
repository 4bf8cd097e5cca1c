package eval_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/b/eval"
	"github.com/odds/odds/internal/b/model"
)

// start loads the clauses of a machine, and returns its initial states.
func start(t *testing.T, clauses string) (m *eval.Instance, states [][]byte) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "M.mch")
	if err := os.WriteFile(path, []byte("MACHINE M "+clauses+" END"), 0o666); err != nil {
		t.Fatal(err)
	}
	machine, err := model.Load(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	m = eval.New(machine)
	m.MaxSteps = 20_000_000
	err = m.Initial(func(state []byte) bool {
		states = append(states, slices.Clone(state))
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return m, states
}

func holds(t *testing.T, m *eval.Instance, state []byte, text string) (bool, error) {
	t.Helper()
	predicate, err := m.Predicate(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	broken, err := m.Claim([]*model.Expr{predicate}).Broken(state)
	return broken == nil && err == nil, err
}

const prelude = `SETS S = {a, b, c}
	CONSTANTS r, fact, odd, fib, oak
	PROPERTIES r = {1|->2, 2|->3, 2|->4} & fact = %n.(n : NATURAL | IF n = 0 THEN 1 ELSE n * fact(n-1) END) & odd = {n | n mod 2 = 1}
		& fib = %n.(n : NATURAL | IF n < 2 THEN n ELSE fib(n-1) + fib(n-2) END) & oak = {[]|->1, [1]|->2, [2]|->3, [1, 1]|->4}
	DEFINITIONS "CHOOSE.def"; "SORT.def"; "SCCS.def"; "LibraryMath.def"; "LibraryProB.def"; "LibraryStrings.def"
		; EXTERNAL_FUNCTION_MAXIMIZE(T) == POW(T) --> T; twice(x) == x + x; ONE == 0 + 1`

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// Each line is true by the definitions of B, or by combinatorics.
const truths = `
	not(1 = 1 or 1 = 1 & 1 = 2) & (1 = 2 & 1 = 2 or 1 = 1)
	not(1 = 2 => 1 = 2 => 1 = 2) & not(1 = 2 & 1 = 2 <=> 1 = 2)
	2 ** 3 ** 2 = 512 & -2 ** 2 = 4 & 7 - 2 - 1 = 4 & -7 / 2 = -3 & 7 mod 4 = 3 & 0x1F = 31
	twice(2) * 3 = 12 & 3 * ONE = 3
	2 ** 64 - 1 = 18446744073709551615 & 9223372036854775807 + 1 > 0 & -(2 ** 63) / -1 = 2 ** 63 & 4294967296 * 4294967296 = 2 ** 64
	{2 ** 70 |-> 1, 1 |-> 2 ** 31, -1 |-> -1}(1) = 2147483648 & max({2 ** 70, 3}) = 2 ** 70 & 2 ** 70 : NATURAL
	{c, a} \/ {b} = S & S - {a} = {b, c} & {a, b} /\ {b, c} = {b} & {a} <<: S & S /<<: S & 3..1 = {}
	dom(r) = 1..2 & ran(r) = 2..4 & r~[{3, 4}] = {2} & (r ; r) = {1|->3, 1|->4} & closure1(r) = r \/ (r ; r) & iterate(r, 2) = (r ; r)
	{1} <| r = {1|->2} & {1} <<| r = r |>> {2} & r |> {4} = {2|->4} & r <+ {2|->0} = {1|->2, 2|->0} & 9|->9 : closure(r)
	{1|->a} >< {1|->b, 2|->c} = {1|->(a|->b)} & ({1|->a} || {2|->b}) = {(1|->2)|->(a|->b)} & prj2(S, BOOL)(a, TRUE) = TRUE
	fnc(r)(2) = {3, 4} & rel(fnc(r)) = r & id(S)(b) = b & succ(1) = 2 & pred[{1}] = {0} & (succ ; succ)(5) = 7
	union({{1}, {2}}) = 1..2 & inter({1..3, 2..5}) = 2..3 & UNION(i).(i : 1..2 | {i, 5}) = {1, 2, 5} & INTER(i).(i : 1..2 | i..3) = 2..3
	SIGMA(i).(i : 1..100 | i) = 5050 & PI(i).(i : 1..5 | i) = 120 & SIGMA(i).(i : {} | i) = 0
	[a, b] ^ [c] = a -> [b] <- c & rev([1, 2]) = [2, 1] & conc([[1], [], [2]]) = [1, 2] & [1, 2, 3] /|\ 1 = front([1, 2]) & [1, 2, 3] \|/ 1 = tail([0, 2, 3])
	size(<>) = 0 & first([a, b]) = a & last([a, b]) = b & [a, a] /: iseq(S) & [b, c, a] : perm(S) & [] /: seq1(S) & {2|->a} /: seq(S)
	rec(x : 1, y : a) = rec(y : a, x : 1) & rec(x : 1, y : a, z : "s")'z = "s" & rec(x : 1) : struct(x : NATURAL) & "a" /= "b"
	card(POW(S)) = 8 & card(POW1(S)) = 7 & card(S <-> BOOL) = 64 & card(S +-> BOOL) = 27 & card(S --> BOOL) = 8 & card(1..100 --> BOOL) = 2 ** 100
	card(S -->> BOOL) = 6 & card(S +->> BOOL) = 12 & card(BOOL >-> S) = 6 & card(S >+> S) = 34 & card(S >->> S) = 6 & card(S >-> BOOL) = 0
	card(S <<-> BOOL) = 27 & card(S <->> BOOL) = 49 & card(S <<->> BOOL) = 25 & card(iseq(S)) = 16 & card(perm(1..6)) = 720
	NATURAL - {0} = NATURAL1 & NATURAL <<: INTEGER & NATURAL /: FIN(INTEGER) & NATURAL /= 1..3 & 7 : odd & odd /\ 1..4 = {1, 3}
	fact(20) = 2432902008176640000 & fact[1..3] = {1, 2, 6} & fact : NATURAL --> INTEGER & (fact <+ {1|->7})(1) = 7
	LET x, y BE y = x + 1 & x = 2 IN x * y END = 6 & IF 1 = 2 THEN 1 = 2 ELSIF 2 = 2 THEN btrue ELSE bfalse END & bool(a = b) = FALSE
	{x | x * x = 1000000000000} = {-1000000, 1000000} & {x, y | x + y = 10 & x > 7 & y >= 1} = {8|->2, 9|->1} & {x | x + x + x = 60} = {20}
	{x | x = 1 or x : 5..6 or x = 5} = {1, 5, 6} & {x | #y.(y : 1..3 & x = y * y * 1000)} = {1000, 4000, 9000} & {y | 2|->y : r} = {3, 4}
	!x.(x : NATURAL => x + 1 > 0) & #x.(x > 100000 & x mod 7 = 0) & !x.(x : 0..3 & x /= 0 => 6 / x >= 2)
	{x, y | x : 0..2 & y : 0..2 & x > y & 6 / x = 3} = {2|->0, 2|->1}
	{s | s : seq(BOOL) & size(s) = 1} = {[TRUE], [FALSE]} & card({s | s : iseq(1..5) & size(s) < 3}) = 26
	card({q | q : perm(1..8) & !(i, j).(i : 1..8 & j : i+1..8 => q(i) - q(j) /= i - j & q(i) - q(j) /= j - i)}) = 92
	card({p | p : 1..6 >->> 1..6 & !i.(i : 1..6 => p(i) /= i)}) = 265
	card({m | m : 1..4 --> perm(1..4) & !(i, j, k).(i : 1..4 & j : 1..i-1 & k : 1..4 => m(i)(k) /= m(j)(k))}) = 576
	card({s | s <: 1..30 & card(s) = 2}) = 435 & card({e | e : S <-> S & (e ; e) <: e}) = 171
	card({f | f : 1..3 --> NATURAL & !i.(i : 1..3 => f(i) < 2000) & SIGMA(i).(i : 1..3 | f(i)) = 4}) = 15
	card({p, q | p ^ q = [1, 2, 1]}) = 4 & {x, s | x -> s = [a, b]} = {a |-> [b]} & card({u, v | u \/ v = {7, 9}}) = 9
	card({f | f : NATURAL +-> INTEGER & dom(f) = {8, 9} & ran(f) <: {50, 60}}) = 4
	{s, i | s : seq(1..9) & s : {[7], [7, 8, 9, 9, 9, 9]} & i : 1..2 & i < size(s) & s(i + 1) = 8} = {[7, 8, 9, 9, 9, 9] |-> 1}
	NATURAL - {3} = 0..2 \/ {x | x > 3} & {x | x /: {1, 5}} \/ {5} = INTEGER - {1} & min(NATURAL - {0, 1, 3}) = 2 & NATURAL - {3} /<: NATURAL - {4}
	card((1..10 ** 12) - {7, 9}) = 10 ** 12 - 2 & {x | not(x < 2 or 9 <= x)} = 2..8 & {x | x >= 4} /\ {x | x /= 6 & x < 8} = {4, 5, 7} & 2 ** 70 : INTEGER - {0}
	closure1(%n.(n : NATURAL1 | n / 3))[{100}] = {33, 11, 3, 1, 0} & 1|->50 : closure1(succ) & card(((1..900) * (1..9) || (1..900) * BOOL)) = 14580000
	fib(90) = 2880067194370816120
	bin(bin(a), b, bin(c)) = {[]|->b, [1]|->a, [2]|->c} & infix(bin(bin(a), b, bin(c))) = [a, b, c] & right(bin(bin(a), b, bin(c))) = const(c, [])
	prefix(oak) = [1, 2, 4, 3] & postfix(oak) = [4, 2, 3, 1] & prefix(mirror(oak)) = [1, 3, 2, 4] & sizet(oak) = 4 & const(top(oak), sons(oak)) = oak
	oak : tree(1..4) & oak /: btree(1..4) & oak /: tree(1..3) & {[]|->1, [2]|->1} /: tree({1}) & {[1]|->1} /: tree({1}) & {[]|->1, []|->2} /: tree(1..2)
	arity(oak, []) = 2 & son(oak, [1], 1) = [1, 1] & father(oak, [1, 1]) = [1] & rank(oak, [2]) = 2 & subtree(oak, [1]) = const(2, [bin(4)])
	CHOOSE({7, 4}) : {4, 7} & SORT({7, 4}) = [4, 7] & MAXIMIZE({y, x | x : 0..9 & y = x * (6 - x)}) = 9|->3 & ABS(-3) = GCD(12, -9)
	SCCS({1|->2, 2|->1, 2|->3}) = {{1, 2}, {3}} & ASSERT_EXPR(TRUE, "no", 5) = 5 & ASSERT_TRUE(bool(1 < 2), "no")
	STRING_APPEND("a", INT_TO_STRING(-1)) = "a-1" & STRING_LENGTH("né") = 2 & STRING_SPLIT("a,,b", ",") = ["a", "", "b"] & STRING_CHARS("né") = ["n", "é"]
	STRING_IS_INT("-12") & not(STRING_IS_INT("1_2")) & STRING_TO_INT("010") = 10
	{f | f : 1..2 --> STRING & f(1) = "x" & f(2) = f(1)} = {["x", "x"]} & #x.({x, "p"} \/ {"q"} = {"p", "q", "r"})
	card({s | s <: NATURAL & max(s \/ {0}) >= 0 & s /= {} & min(s) = 500 & max(s) < 505}) = 16
	{f | f : {6, 9, 20} --> NATURAL & SIGMA(k).(k : dom(f) | k * f(k)) = 44} = {{6|->1, 9|->2, 20|->1}, {6|->4, 9|->0, 20|->1}}
	card({f | f : 1..3 --> 1..400 & PI(k).(k : 1..3 | f(k)) = 2 * 3 * 5 * 7}) = 3 ** 4
	card({f | f : 1..40 >+> S & 7 : dom(f) & f(7) = a & 9 : dom(f) & f(9) /= b}) = 39
	card({f | f : 1..24 --> BOOL & card(f~[{TRUE}]) < 3 & (f(1) = TRUE or f(2) = TRUE)}) = 2 + 23 + 22
	card({u, v, w | u <: 1..12 & v <: 1..12 & w <: 1..12 & u \/ v = 1..10 & u /\ v = {} & u - w = {} & w = 1..4}) = 16
	{u | u <: 1..60 & %i.(i : 1..60 | 2 * i)[u] = {10, 40}} = {{5, 20}}
	{f | f : 1..4 --> (1..4 --> POW(S)) & (f = (1..4) * {(1..4) * {S}} or f = (1..4) * {(1..4) * {{}}}) & a : f(1)(1)} = {(1..4) * {(1..4) * {S}}}
	∀x·(x ∈ 1‥2 ⇒ x ↦ x ∉ ∅ ∧ ¬(x ≥ 3))`

func TestTruths(t *testing.T) {
	m, states := start(t, prelude)
	for _, text := range lines(truths) {
		for claim, want := range map[string]bool{text: true, "not(" + text + ")": false} {
			if got, err := holds(t, m, states[0], claim); got != want || err != nil {
				t.Errorf("%s is %v, %v", strings.TrimSpace(claim), got, err)
			}
		}
	}
}

// A claim that was put off is evaluated again, so an interruption must leave nothing half done.
func TestAnInterruptedClaimCanStartAgain(t *testing.T) {
	m, states := start(t, prelude)
	const most = 20_000
	enough := errors.New("enough")
	for _, text := range lines(truths) {
		predicate, err := m.Predicate(text)
		if err != nil {
			t.Fatal(err)
		}
		claim := m.Claim([]*model.Expr{predicate})
		for limit := int64(1); limit < most; limit *= 2 {
			m.Interrupt = func() error {
				if m.Work() > limit {
					return enough
				}
				return nil
			}
			if broken, err := claim.Broken(states[0]); broken != nil || err != nil && !errors.Is(err, enough) {
				t.Errorf("%s, within %d: %v is false, or %v", strings.TrimSpace(text), limit, broken, err)
			}
		}
	}
}

func TestUndefinedAndUndecidable(t *testing.T) {
	m, states := start(t, prelude)
	for _, text := range []string{
		"1 / 0 = 1", "-1 mod 2 = 1", "2 ** -1 = 0", "r(3) = 1", "r(2) = 3", "fact(-1) = 1", "min({}) = 1", "max(NATURAL) = 1", "card(NATURAL) = 1",
		"first([]) = 1", "size(r) = 2", `[1] /|\ 2 = []`, "inter({}) = {1}", "!x.(x : 0..1 => 1 / x = 1)", "{x | 1 / x = 1 & x : 0..1} = {1}",
		"top({[1]|->1}) = 1", "left(oak) = oak", "son(oak, [2], 1) = []", "CHOOSE({}) = 1", `STRING_TO_INT("x") = 1`, `ASSERT_TRUE(FALSE, "no")`,
		"{f | f : 1..9 --> 1..9 & !i.(i : 1..10 => f(i) > 1)} = {}",
	} {
		if _, err := holds(t, m, states[0], text); !eval.IsUndefined(err) {
			t.Errorf("%s gives %v", text, err)
		}
	}
	// A search of some integers must not pass for one of all.
	for _, text := range []string{"#x.(x > 0 & x mod 1000 = 999)", "!x.(x > 0 => x mod 1000 /= 999)", "{x | x > 0 & x mod 1000 = 999} = {}", "2 ** (2 ** 40) > 0"} {
		if got, err := holds(t, m, states[0], text); err == nil || eval.IsUndefined(err) {
			t.Errorf("%s gives %v, %v", text, got, err)
		}
	}
}

func movesOf(t *testing.T, m *eval.Instance, state []byte, thinning *eval.Thinning) (calls []eval.Call, targets [][]byte) {
	t.Helper()
	err := m.Moves(state, thinning, func(_ int, target []byte) bool {
		calls, targets = append(calls, m.Call()), append(targets, slices.Clone(target))
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return calls, targets
}

func TestSubstitutions(t *testing.T) {
	for _, c := range []struct{ body, want, undefined string }{
		{"skip", "1 2", ""},
		{"x := y || y := x", "2 1", ""},
		{"BEGIN x := y; y := x END", "2 2", ""},
		{"BEGIN x := 5; x := x + y END || IF x = 1 THEN y := x END", "7 1", ""},
		{"x :: {3, 4} || y :: {x, 9}", "3 1, 3 9, 4 1, 4 9", ""},
		{"x, y : (x : 0..9 & x < y$0 & y = x$0)", "0 1, 1 1", ""},
		{"CHOICE x := 3 OR x := 3 OR y := 4 END", "1 4, 3 2", ""},
		{"SELECT x = 1 THEN x := 5 WHEN y = 2 THEN y := 5 WHEN y = 3 THEN skip ELSE x := 9 END", "1 5, 5 2", ""},
		{"SELECT x = 0 THEN skip ELSE x := 9 END", "9 2", ""},
		{"PRE x = 0 THEN skip END", "", ""},
		{"IF x = 0 THEN x := 7 ELSIF y = 2 THEN x := 8 ELSE x := 9 END", "8 2", ""},
		{"CASE y OF EITHER 0, 1 THEN x := 7 OR 2 THEN x := 8 ELSE x := 9 END END", "8 2", ""},
		{"LET u, v BE u = x + y & v = u * u IN x, y := u, v END", "3 9", ""},
		{"ANY u WHERE u : 1..9 & u mod 4 = 0 THEN x := u END", "4 2, 8 2", ""},
		{"VAR f, r IN f := {1|->{1|->1}}; f(1)(2) := 6; r := rec(a : 0, b : 3); r'a := f(1)(2); x, y := r'a, r'b END", "6 3", ""},
		{"WHILE x < 5 DO y := y * x; x := x + 1 INVARIANT x >= x$0 VARIANT 5 - x END", "5 48", ""},
		{"WHILE x < 3 DO x := x + 1; CHOICE y := y + 10 OR skip END INVARIANT btrue VARIANT 3 - x END", "3 12, 3 2, 3 22", ""},
		{"VAR s, u, v IN s := 1..99; s := s \\/ {100}; u := s \\/ {200}; v := s \\/ {300}; x, y := max(u), max(v) + max(s) END", "200 400", ""},
		{"ANY u WHERE u : 0..1 THEN x := 6 / u END", "6 2", "6 / u is undefined: the divisor is 0"},
		{"ASSERT x = 0 THEN skip END", "", "the condition x = 0 is false"},
		{"BEGIN skip; PRE x = 0 THEN skip END END", "", "the condition x = 0 is false"},
		{"VAR u IN x := u + 1 END", "", "u is read before it is given a value"},
		{"WHILE x < 5 DO x := x + 1 INVARIANT x < 3 VARIANT 5 - x END", "", "the invariant of the loop, x < 3, is false"},
		{"WHILE x < 5 DO skip INVARIANT btrue VARIANT 5 - x END", "", "the variant 5 - x does not decrease"},
	} {
		m, states := start(t, "VARIABLES x, y INVARIANT x : INTEGER & y : INTEGER INITIALISATION x, y := 1, 2 OPERATIONS op = "+c.body)
		_, targets := movesOf(t, m, states[0], nil)
		undefined := ""
		if m.Undefined != nil {
			undefined = m.Undefined.Text
		}
		var got []string
		for _, target := range targets {
			state := m.Read(target)
			got = append(got, fmt.Sprint(state[0].Value.Big(), " ", state[1].Value.Big()))
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want || undefined != c.undefined {
			t.Errorf("%s gives %q and %q", c.body, got, undefined)
		}
	}
}

func TestEqualValuesAreOneState(t *testing.T) {
	_, states := start(t, `VARIABLES v INVARIANT v : POW(POW(INTEGER) * STRING) INITIALISATION
		CHOICE v := {1..2 |-> "s", {2 ** 64} |-> ""} OR v := {{2 ** 65 / 2} |-> "", {2, 1, 2} |-> "s"} OR v := {{x | x : 1..2}} * {"s"} \/ {{2 ** 64} |-> ""} END`)
	if len(states) != 3 || !slices.Equal(states[0], states[1]) || !slices.Equal(states[0], states[2]) {
		t.Errorf("the states are %x", states)
	}
}

func TestABoundOnAParameterIsShown(t *testing.T) {
	m, states := start(t, "OPERATIONS free(n) = PRE n : NATURAL THEN skip END; held(n) = PRE n : NATURAL & n * 2 < 20 THEN skip END")
	calls, _ := movesOf(t, m, states[0], nil)
	if assumed := m.Assumptions(); len(calls) != 4+10 || len(assumed) != 1 || !strings.Contains(assumed[0], "n has infinitely many values") {
		t.Errorf("%d calls, assuming %q", len(calls), assumed)
	}
}

func TestInfiniteSetsOfIntegersAreStates(t *testing.T) {
	m, states := start(t, `VARIABLES v INVARIANT v <: INTEGER INITIALISATION CHOICE v := NATURAL - {3} OR v := {x | x >= 0 & x /= 3} END`)
	if got := m.Read(states[0])[0].String(); !slices.Equal(states[0], states[1]) || got != `v=0..2 \/ {x | x >= 4}` {
		t.Errorf("the states are %x, and the first is %s", states, got)
	}
}

// Each count is that of the solutions which differ by more than a renaming, unless a comment says otherwise.
func TestDeferredElementsAreInterchangeable(t *testing.T) {
	for clauses, want := range map[string]int{
		`p, q, r, s PROPERTIES card(D) = 6 & {p, q, r, s} <: D`:                                      15, // the Bell number
		`p, q PROPERTIES card(D) = 12 & p \/ q = D & p /\ q = {}`:                                    13,
		`p, q, r PROPERTIES card(D) = 4 & p \/ q \/ r = D & p /\ q = {} & p /\ r = {} & q /\ r = {}`: 15,
		`p, q, r PROPERTIES card(D) = 4 & p \/ q = D & p /\ q = {} & r : q`:                          4,
		`p, q PROPERTIES D = p \/ q & p /\ q = {} & card(p) = 3 & card(q) = 4`:                       1,
		`p, q, r PROPERTIES D = {p} \/ {q, r} & {p} /\ {q} = {} & p /= r & q /= r`:                   1,
		`f PROPERTIES card(D) = 3 & f : D >-> 1..5`:                                                  10,
		`f, p PROPERTIES card(D) = 3 & p : D & f : D >-> 1..3 & f(p) = 3`:                            2, // both stay: p is the first element
		`f, g PROPERTIES card(D) = 3 & card(E) = 3 & f : D >->> E & g : E >->> D`:                    6, // f is fixed, and g is any
		`f PROPERTIES card(D) = 3 & f : D >->> D`:                                                    6, // all stay
	} {
		if _, states := start(t, "SETS D; E CONSTANTS "+clauses); len(states) != want {
			t.Errorf("%s has %d states, want %d", clauses, len(states), want)
		}
	}
}

func TestFormsOfMachines(t *testing.T) {
	const counter = ` VARIABLES n INVARIANT n : INTEGER INITIALISATION n := 1 OPERATIONS `
	for _, clauses := range []string{
		`DEFINITIONS names == (n, k) VARIABLES names INVARIANT n + k > 0 INITIALISATION n, k := 1, 1 OPERATIONS op = n := 6 + k`,
		`DEFINITIONS step(a, b) == a + b` + counter + `step(k) = PRE k = 6 THEN n := step(n, k) END`,
		`EXPRESSIONS six == 6 PREDICATES small == n < six` + counter + `op = PRE small THEN n := n + six END`,
		`DEFINITIONS SET_PREF_ALLOW_LOCAL_OPERATION_CALLS == TRUE` + counter + `op = n <-- more(n); r <-- more(k) = PRE k = 1 THEN r := k + 6 END`,
	} {
		m, states := start(t, clauses)
		if _, targets := movesOf(t, m, states[0], nil); m.Read(targets[0])[0].String() != "n=7" {
			t.Errorf("%s gives %v", clauses, m.Read(targets[0]))
		}
	}
}

func TestValuationsWithNoStateAreCounted(t *testing.T) {
	m, _ := start(t, "CONSTANTS s PROPERTIES s <: 1..2 VARIABLES x INVARIANT x : s INITIALISATION x :: s")
	if all, barren := m.Valuations(); all != 4 || barren != 1 {
		t.Errorf("%d of %d have no state", barren, all)
	}
}

func TestThinningCoversEachPair(t *testing.T) {
	m, states := start(t, `OPERATIONS op(s, f, n) = PRE s <: 1..12 & f : 1..3 --> BOOL & n : 1..5 THEN skip END`)
	calls, _ := movesOf(t, m, states[0], &eval.Thinning{Strength: 2})
	pairs, sets := map[[4]string]bool{}, map[string]bool{}
	for _, call := range calls {
		s, f := call.Arguments[0].Value, call.Arguments[1].Value
		row := []string{call.Arguments[2].String()}
		for i := range int64(12) {
			row = append(row, fmt.Sprint(slices.ContainsFunc(s.Items(), isInt(i+1))))
		}
		for _, pair := range f.Items() {
			row = append(row, pair.Right().Big().String())
		}
		for i := range row {
			for j := range i {
				pairs[[4]string{fmt.Sprint(i), fmt.Sprint(j), row[i], row[j]}] = true
			}
		}
		sets[call.Arguments[0].String()] = true
	}
	if want := 15*5*2 + 15*14/2*4; len(pairs) != want || len(calls) > 40 || !sets["s={}"] {
		t.Errorf("%d calls cover %d pairs of %d; the empty set: %v", len(calls), len(pairs), want, sets["s={}"])
	}
}
