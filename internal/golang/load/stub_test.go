package load

import "testing"

const stubbed = goMod + `
-- m.go --
package m

import "example.com/m/far.v2"

type T struct{ n int }
type Outer struct{ T }
type I interface{ Get(int) int }
type Box[V any] struct{ v V }

func (t *T) Get(k int) int                   { return 0 }
func (b *Box[V]) Get(other V) V              { return b.v }
func fetch(url string, _ int) (int, error)   { return far.Make().N(), nil }
func fake(string, int) (int, error)          { return 1, nil }
func log(format string, args ...any)         {}
func quiet(string, ...any)                   {}
func value() any                             { return nil }
func other() any                             { return nil }
func pick[E any](list []E, n int) (e E)      { return list[n] }
-- m_test.go --
package m

func inTest(k int) int { return k }
-- far.v2/far.go --
package far

type hidden struct{ Count int }

func Make() *hidden       { return nil }
func (h *hidden) N() int  { return 0 }
`

func TestStubs(t *testing.T) {
	dir := tree(t, stubbed)
	for _, c := range []struct{ stub, original, code string }{
		{"fetch=len(url), nil", "m.fetch", "len(url)"},
		{"fetch = fake", "m.fetch", "fake(url, param$1)"},
		{`fetch=fake("x", 3)`, "m.fetch", `fake("x":string, 3:int)`},
		{"m.fetch=bits.Len(1), nil", "m.fetch", "math/bits.Len("},
		{"T.Get=t.n+k", "T).Get", "+ k"},
		{"(*T).Get=func(t *T, k int) int { return 1 }", "T).Get", "(t, k)"},
		{"(*T).Get=inTest", "T).Get", "inTest(k)"},
		{"log=", "m.log", "return"},
		{"log=quiet", "m.log", "quiet(format, args...)"},
		{"log=println(format)", "m.log", "println(format)"},
		{"value=other", "m.value", "other()"},
		{"value=fake", "m.value", "make any <- func"},
		{"far.Make=nil", "far.v2.Make", "return nil:*example.com/m/far.v2.hidden"},
		{"example.com/m/far.v2.Make=nil", "far.v2.Make", "return nil"},
		{"(*far.hidden).N=h.Count", "hidden).N", "&h.Count"},
		{"(*example.com/m/far.v2.hidden).N=7", "hidden).N", "return 7"},
	} {
		t.Run(c.stub, func(t *testing.T) {
			p := mustLoad(t, Config{Dir: dir, Call: "0", Stubs: []string{c.stub}})
			prints(t, len(p.Stubs), "1")
			for original, stub := range p.Stubs {
				contains(t, original.String(), c.original)
				contains(t, listingOf(t, p, stub.Replacement), c.code)
				prints(t, stub.Text, c.stub)
			}
		})
	}
}

func TestGenericStubs(t *testing.T) {
	dir := tree(t, stubbed)
	for _, c := range []struct{ stub, call, code string }{
		{"pick=list[n+41]", "pick([]string{}, 0)", "n + 41"},
		{"pick=*new(E)", "pick([]string{}, 0)", `return "":string`},
		{"(*Box[V]).Get=other", "new(Box[int]).Get(1)", "return other"},
	} {
		p := mustLoad(t, Config{Dir: dir, Call: c.call, Stubs: []string{c.stub}})
		instance := firstCallee(t, p.Entry)
		contains(t, listingOf(t, p, instance), c.code)
		prints(t, p.Stubs[instance.Origin()].Text, c.stub)
	}
}

func TestBadStubs(t *testing.T) {
	dir := tree(t, stubbed)
	for stub, want := range map[string]string{
		"(*Box[int]).Get=other": "every instance",
		"fetch":                 "expected FUNC=EXPR",
		"fetsh=1, nil":          "did you mean fetch?",
		"T.Got=1":               "did you mean Get?",
		"absent.F=1":            "in no type or package",
		"fetch=1":               "not enough return values",
		"fetch=":                "not enough return values",
		"fetch=1, nope":         "STUB:1:4: undefined: nope",
		"fetch=1)(2":            "separated by commas",
		"fetch=1; 2":            "syntax error",
		"T=1":                   "not a declared function",
		"I.Get=1":               "method of an interface",
		"Outer.Get=1":           "embedded field",
	} {
		t.Run(stub, func(t *testing.T) { mustFail(t, Config{Dir: dir, Call: "0", Stubs: []string{stub}}, stub, want) })
	}
	mustFail(t, Config{Dir: dir, Call: "0", Stubs: []string{"log=", "m.log=quiet"}}, "already has the stub")
}
