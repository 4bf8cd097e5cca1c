package load

import "testing"

const withCgo = goMod + `
-- m.go --
package m

import (
	"example.com/m/fallback"
	"example.com/m/native"
)

type service struct {
	db *native.DB
	n  int
}

func Pure() int     { return (&service{}).n + native.Pure() + fallback.F() }
func Calls() int    { return native.Native() }
func Constant() int { return int(native.Limit) }
func Copies() any   { return native.Value{} }
-- native/native.go --
package native

// #define LIMIT 3
// typedef struct { int x; } handle;
// static int f(void) { return 1; }
import "C"

import (
	"math/bits"

	"example.com/absent"
)

type Mode int
type DB struct{ h *C.handle }
type Value struct{ h C.handle }
type Code C.int

const Limit Mode = C.LIMIT
const OK Code = 0

var Version = int(C.f())
var Plain = bits.Len(3)
var raw = C.f()

func init()          { C.f() }
func Native() int    { return int(C.f()) }
func Pure() int      { return Plain }
func Typed(c C.int)  {}
func Raw() bool      { return raw == 0 }
func Absent() int    { return absent.F() }
-- fallback/c.go --
package fallback

import "C"

func F() int { return int(C.f()) }
-- fallback/tagged.go --
//go:build cgo

package fallback

func init() { panic("cgo") }
-- fallback/go.go --
//go:build !cgo

package fallback

func F() int { return 7 }
`

func TestCgo(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	dir := tree(t, withCgo)
	p := mustLoad(t, Config{Dir: dir, Call: "Pure()"})
	native, fallback := mustPackage(t, p, "example.com/m/native"), mustPackage(t, p, "example.com/m/fallback")
	for name, want := range map[string]string{"Pure": "", "Calls": "", "Constant": needsCgo, "Copies": needsCgo} {
		prints(t, name+p.Missing(p.Target.Func(name)), name+want)
	}
	for name, want := range map[string]string{
		"Pure": "", "init#1": needsCgo, "Native": needsCgo, "Typed": needsCgo, "Raw": needsCgo, "Absent": needsCgo,
	} {
		prints(t, name+p.Missing(native.Func(name)), name+want)
	}
	contains(t, listingOf(t, p, native.Func("init")), "init$Version$", "math/bits.Len(")
	prints(t, p.Missing(native.Func("init$Version$0")), needsCgo)
	prints(t, stepsOf(t, p, native)[0], "[example.com/m/native.Version]")
	contains(t, listingOf(t, p, fallback.Func("F")), "return 7")
	prints(t, fallback.Func("init#1") == nil, "true")

	mustFail(t, Config{Dir: dir, Call: "native.Limit"}, "needs cgo")
	mustLoad(t, Config{Dir: dir, Target: "native", Call: "Pure()"})
	mustLoad(t, Config{Dir: dir, Target: "native/native.go", Call: "Pure()"})
}

func TestCgoWithoutModule(t *testing.T) {
	p := mustLoad(t, Config{Call: "Pure()", Dir: tree(t, `
-- m.go --
package m

import "C"

func Pure() int   { return tagged }
func Native() int { return int(C.f()) }
func Wrong() int  { return nope }
-- tagged.go --
//go:build cgo

package m

const tagged = 1
`)})
	prints(t, p.Missing(p.Target.Func("Pure")), "")
	prints(t, p.Missing(p.Target.Func("Native")), needsCgo)
	prints(t, p.Missing(p.Target.Func("Wrong")), "it does not compile without cgo (./m.go:7:28: undefined: nope)")
}
