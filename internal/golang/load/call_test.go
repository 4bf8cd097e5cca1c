package load

import "testing"

const callable = goMod + `
-- m.go --
package m

import (
	bit "math/bits"
	. "unicode/utf8"
)

type any int
type point struct{ x, y int }

func IsPrime(n, rounds int) bool { return bit.Len(uint(n)) > UTFMax }
func pair() (point, error)       { return point{}, nil }
func nothing()                   {}
func same[T comparable](v T) T   { return v }
-- m_test.go --
package m

func helper() uint8           { return 1 }
func (p point) sum() int { return p.x + p.y }
func Exported() string        { return "" }
-- x_test.go --
package m_test

import "example.com/m"

func outside() string { return m.Exported() }
`

func TestCallResults(t *testing.T) {
	dir := tree(t, callable)
	for call, want := range map[string]string{
		"IsPrime(7, 2)":                      "bool",
		"pair()":                             "m.point, error",
		"nothing()":                          "",
		`panic("x")`:                         "",
		"1.5 // comment":                     "float64",
		"'a'":                                "rune",
		"same(point{1, 2}).x":                "int",
		"map[int]bool{}[1]":                  "bool",
		"bit.Reverse8(1)":                    "uint8",
		"RuneLen('a')":                       "int",
		"func() func() { return nothing }()": "func()",
		"func() (n int) { for range 3 { n++ }; return }()": "int",
		"unsafe.Sizeof(point{})":                           "uintptr",
		"helper()":                                         "uint8",
		"point{}.sum()":                                    "int",
		"outside()":                                        "string",
	} {
		t.Run(call, func(t *testing.T) {
			p := mustLoad(t, Config{Dir: dir, Target: ".", Call: call})
			prints(t, resultsOf(p), want)
			prints(t, p.Entry.Signature, "func() []interface{}")
			prints(t, p.Where(p.Entry.Pos()), "CALL:1")
		})
	}
}

func TestCallChoosesStandardPackage(t *testing.T) {
	dir := tree(t, callable)
	for call, want := range map[string]string{"rand.Int()": "math/rand/v2.Int", "rand.Intn(2)": "math/rand.Intn"} {
		prints(t, firstCallee(t, mustLoad(t, Config{Dir: dir, Call: call}).Entry), want)
	}
}

func TestTestFilesLoadOnlyWhenNeeded(t *testing.T) {
	dir := tree(t, callable+"-- bad_test.go --\npackage m\nvar broken int = \"\"\n")
	mustLoad(t, Config{Dir: dir, Call: "nothing()"})
	mustFail(t, Config{Dir: dir, Call: "helper()"}, "undefined: helper", "./bad_test.go:2:18: cannot use")
}

func TestBadCalls(t *testing.T) {
	dir := tree(t, callable)
	for call, want := range map[string]string{
		"":                       "needs a CALL, such as 'IsPrime(n, rounds)', 'nothing()'",
		"IsPrime":                "call it, as in 'IsPrime(n, rounds)'",
		"same":                   "call it",
		"IsPrme(7, 2)":           "CALL:1:1: undefined: IsPrme (did you mean IsPrime?)",
		"helpr()":                "did you mean helper?",
		"bit.RotatLeft8(1, 1)":   "did you mean RotateLeft8?",
		"IsPrime(7)":             "CALL:1:10: not enough arguments",
		"helper(1)":              "too many arguments",
		"outside(1)":             "too many arguments",
		"IsPrime(7,":             "CALL:1:11: syntax error",
		"nothing(); nothing()":   "syntax error",
		"1 }; func init() { _=1": "syntax error",
		"1, 2":                   "syntax error",
		"point":                  "not an expression",
		"len":                    "must be called",
		"nil":                    "untyped nil",
		"1 << 70":                "overflows",
	} {
		t.Run(call, func(t *testing.T) { mustFail(t, Config{Dir: dir, Call: call}, want) })
	}
}

func TestMainRunsWithoutCall(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, goMod+"-- m.go --\npackage main\nfunc main() {}\n")})
	prints(t, firstCallee(t, p.Entry), "example.com/m.main")
}

func TestBodiesAreBuiltOnDemand(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, callable), Call: "cmp.Compare(1, 2)"})
	contains(t, listingOf(t, p, firstCallee(t, p.Entry)), "isNaN[int]")
	length := mustPackage(t, p, "math/bits").Func("Len")
	prints(t, len(length.Blocks), "0")
	contains(t, listingOf(t, p, length), "Len64")
	contains(t, p.Where(length.Pos()), "math/bits/bits.go:")
	prints(t, p.SSA.ImportedPackage("fmt") == nil, "true")
	prints(t, p.Standard(mustPackage(t, p, "fmt").Pkg), "true")
	prints(t, p.Standard(p.Target.Pkg), "false")
}
