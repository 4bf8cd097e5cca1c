package load

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestInitSteps(t *testing.T) {
	p := mustLoad(t, Config{Call: "0", Dir: tree(t, `
-- go.mod --
module m
-- m.go --
package m

var a = b > 0 && c > 0
var b, _, c = three()
var unset int
var _ = a

func three() (int, int, int) { return 1, 2, 3 }
`)})
	prints(t, stepsOf(t, p, p.Target), "[[m.b m.c] [m.a] [] []]")
}

func TestInitOrderIsTheToolchains(t *testing.T) {
	archive := goMod + "-- main.go --\npackage main\n"
	imports := map[string]string{
		"a": `_ "strings"`, "b": `_ "example.com/m/z"`, "c": `_ "example.com/m/zdata"`, "c-d": "", "c/e": "",
		"d": `_ "cmp"`, "e": `_ "math"`, "f": `_ "unicode/utf8"`, "z": "",
	}
	var packages strings.Builder
	for name, imported := range imports {
		archive += fmt.Sprintf("import _ \"example.com/m/%s\"\n", name)
		fmt.Fprintf(&packages, "-- %s/p.go --\npackage p\nimport (%s)\nfunc init() { println(%q) }\n", name, imported, name)
	}
	dir := tree(t, archive+"func main() {}\n"+packages.String()+"-- zdata/p.go --\npackage p\nvar Table = []int{1}\n")
	native := exec.CommandContext(t.Context(), "go", "run", ".")
	native.Dir = dir
	want, err := native.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, want)
	}
	var got strings.Builder
	for _, pkg := range mustLoad(t, Config{Dir: dir}).InitOrder() {
		if pkg.Func("init#1") != nil {
			fmt.Fprintln(&got, strings.TrimPrefix(pkg.Pkg.Path(), "example.com/m/"))
		}
	}
	prints(t, got.String(), string(want))
}

func TestRegistrants(t *testing.T) {
	p := mustLoad(t, Config{Call: "0", Dir: tree(t, "-- m.go --\npackage m\nimport (_ \"crypto/md5\"; _ \"image/png\"; _ \"time/tzdata\")\n")})
	for path, want := range map[string]string{
		"crypto": "[package crypto/md5]", "image": "[package image/png]", "time": "[package time/tzdata]", "strings": "[]",
	} {
		prints(t, p.Registrants(mustPackage(t, p, path)), want)
	}
}

func TestLinkname(t *testing.T) {
	p := mustLoad(t, Config{Call: "0", Dir: tree(t, goMod+`
-- m.go --
package m

import (
	_ "example.com/m/d"
	_ "unsafe"
)

//go:linkname pulled example.com/m/d.hidden
func pulled() int

//go:linkname method example.com/m/d.(*T).get
func method(*int) int

//go:linkname absent nowhere.f
func absent()

//go:linkname shared example.com/m/d.shared
var shared int

func pushed() int
func assembly()
-- d/d.go --
package d

import _ "unsafe"

type T int

func (*T) get() int { return 0 }
func hidden() int   { return 1 }

//go:linkname supply example.com/m.pushed
func supply() int { return 2 }
`)})
	for local, want := range map[string]string{
		"pulled":   "example.com/m/d.hidden example.com/m/d.hidden",
		"method":   "(*example.com/m/d.T).get example.com/m/d.(*T).get",
		"pushed":   "example.com/m/d.supply example.com/m/d.supply",
		"absent":   "<nil> nowhere.f",
		"assembly": "<nil> ",
	} {
		target, name := p.Linkname(p.Target.Func(local))
		prints(t, fmt.Sprintf("%v %s", target, name), want)
	}
	prints(t, p.Missing(p.Target.Func("assembly")), "it is not written in Go")
	prints(t, stepsOf(t, p, p.Target), "[[example.com/m.shared] []]")
	prints(t, p.Missing(p.Target.Func("init$shared$0")), "it is linked to example.com/m/d.shared")
}

func TestEmbedded(t *testing.T) {
	const files = "-- a b.txt --\nA\n-- d/x --\nX\n-- d/.hidden --\nH\n-- d/sub/go.mod --\nmodule sub\n"
	p := mustLoad(t, Config{Call: "0", Dir: tree(t, goMod+files+`
-- m.go --
package m

import "embed"

//go:embed "a b.txt"

var text string
var plain string
var (
	//go:embed d
	//go:embed *.txt
	visible embed.FS
	//go:embed all:d
	all embed.FS
)
`)})
	embedded, err := p.Embedded(p.Target)
	if err != nil {
		t.Fatal(err)
	}
	prints(t, len(embedded), "3")
	for name, want := range map[string]string{
		"text": "[{a b.txt A\n}]", "visible": "[{a b.txt A\n} {d/x X\n}]", "all": "[{d/.hidden H\n} {d/x X\n}]",
	} {
		prints(t, fmt.Sprintf("%s", embedded[p.Target.Var(name)]), want)
	}

	p = mustLoad(t, Config{Call: "0", Dir: tree(t, "-- m.go --\npackage m\n//go:embed absent\nvar s string\n")})
	_, err = p.Embedded(p.Target)
	prints(t, err, "./m.go:2:1: pattern absent: no matching files found")
}
