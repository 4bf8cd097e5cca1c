package load

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const layouts = `
-- app/go.mod --
module example.com/app

go 1.26

require example.com/lib v1.0.0

replace example.com/lib => ../lib
-- app/a.go --
package app

import "example.com/lib"

func F() int { return lib.F() + sibling }
-- app/b.go --
package app

const sibling = 1
-- app/gen.go --
//go:build ignore

package main

import "example.com/app/internal/deep"

func F() int { return deep.F() }
-- app/internal/deep/deep.go --
package deep

func F() int { return 1 }
-- lib/go.mod --
module example.com/lib

go 1.21
-- lib/lib.go --
package lib

func F() int { return 1 }

func Loop() (last *int) {
	for i := 0; i < 2; i++ {
		last = &i
	}
	return last
}
-- lib/new.go --
//go:build go1.22

package lib

func NewLoop() (last *int) {
	for i := 0; i < 2; i++ {
		last = &i
	}
	return last
}
-- loose/one.go --
package loose

func F() (n int) {
	for range two {
		n++
	}
	return n
}
-- loose/two.go --
package loose

const two = 2
-- scripts/a.go --
package main

func F() int { return 1 }
func main()  {}
-- scripts/b.go --
package main

func main() {}
-- vendored/go.mod --
module example.com/vendored

go 1.26

require example.com/dep v1.0.0
-- vendored/v.go --
package vendored

import "example.com/dep"

func F() int { return dep.F() }
-- vendored/vendor/modules.txt --
# example.com/dep v1.0.0
## explicit; go 1.26
example.com/dep
-- vendored/vendor/example.com/dep/dep.go --
package dep

func F() int { return 1 }
-- work/go.work --
go 1.26

use (
	./a
	./b
)
-- work/a/go.mod --
module example.com/a

go 1.26
-- work/a/a.go --
package a

import "example.com/b"

func F() int { return b.F() }
-- work/b/go.mod --
module example.com/b

go 1.26
-- work/b/b.go --
package b

func F() int { return 1 }
-- windows/w.go --
` + "\uFEFFpackage w\r\n\r\nfunc F() int {\r\n\treturn 1\r\n}\r\n"

func TestTargets(t *testing.T) {
	root := tree(t, layouts)
	for _, c := range []struct{ dir, target, where string }{
		{"app", ".", "a.go:5"},
		{"app", "a.go", "a.go:5"},
		{"app", "gen.go", "gen.go:7"},
		{"app", "internal/deep", "internal/deep/deep.go:3"},
		{"app", "./internal/...", "internal/deep/deep.go:3"},
		{"app", "example.com/app/internal/deep", "internal/deep/deep.go:3"},
		{"app", "example.com/lib", "../lib/lib.go:3"},
		{"app", "../vendored", "../vendored/v.go:5"},
		{".", "app/", "app/a.go:5"},
		{".", filepath.Join(root, "app"), "app/a.go:5"},
		{".", "loose", "loose/one.go:3"},
		{".", "loose/one.go", "loose/one.go:3"},
		{".", "scripts/a.go", "scripts/a.go:3"},
		{".", "windows", "windows/w.go:3"},
		{"work", "./a", "a/a.go:5"},
	} {
		t.Run(c.target, func(t *testing.T) {
			p := mustLoad(t, Config{Dir: filepath.Join(root, c.dir), Target: c.target, Call: "F()"})
			prints(t, p.Where(firstCallee(t, p.Entry).Pos()), c.where)
			prints(t, p.Standard(p.Target.Pkg), "false")
		})
	}
}

func TestStandardTarget(t *testing.T) {
	p := mustLoad(t, Config{Dir: t.TempDir(), Target: "math/bits", Call: "len8tab[3]"})
	prints(t, resultsOf(p), "byte")
}

func TestLoopVariablesFollowTheVersion(t *testing.T) {
	p := mustLoad(t, Config{Dir: tree(t, layouts), Target: "lib", Call: "0"})
	prints(t, strings.Count(listingOf(t, p, p.Target.Func("Loop")), "new int"), "1")
	prints(t, strings.Count(listingOf(t, p, p.Target.Func("NewLoop")), "new int"), "2")
}

func TestBadTargets(t *testing.T) {
	dir := filepath.Join(tree(t, layouts), "app")
	for target, want := range map[string]string{
		"./...":      "matches 2 packages",
		"./nope":     "./nope: no such file or folder",
		"nope.go":    "no such file or folder",
		"./go.mod":   "not a folder or a .go file",
		"nope":       "package nope is not in std",
		"internal":   "no Go files",
		"..":         "no Go files",
		"../scripts": "main redeclared in this block\n\t../scripts/a.go:4:6: other declaration",
	} {
		t.Run(target, func(t *testing.T) { mustFail(t, Config{Dir: dir, Target: target, Call: "0"}, want) })
	}
}

func TestCompileErrors(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	for name, c := range map[string]struct{ files, want string }{
		"type":   {"package m\n\nvar x = y\n", "./m.go:3:9: undefined: y"},
		"syntax": {"package m\n\nfunc f( {\n", "./m.go:3:9: syntax error"},
		"header": {"package m\n\nimport (\n", "./m.go:3:10: syntax error"},
		"empty":  {"", "syntax error: expected 'package'"},
		"unused": {"package m\n\nimport \"cmp\"\n", `./m.go:3:8: "cmp" imported and not used`},
		"module": {"package m\n\nimport _ \"example.com/absent\"\n", "./m.go:3:10: no required module provides package example.com/absent"},
		"many":   {"package m\n" + strings.Repeat("var _ = y\n", 20), "./m.go:11:9: undefined: y\ntoo many errors"},
		"import": {"package m\nimport _ \"example.com/m/d\"\n-- d/d.go --\npackage d\nvar _ = y\n", "d/d.go:2:9: undefined: y"},
		"cycle":  {"package m\nimport _ \"example.com/m/d\"\n-- d/d.go --\npackage d\nimport _ \"example.com/m\"\n", "import cycle not allowed"},
		"hidden": {"package m\nimport _ \"internal/cpu\"\n", "./m.go:2:8: use of internal package internal/cpu not allowed"},
		"mixed":  {"package m\n-- n.go --\npackage n\n", "found packages m (m.go) and n (n.go)"},
	} {
		t.Run(name, func(t *testing.T) {
			mustFail(t, Config{Dir: tree(t, goMod+"-- m.go --\n"+c.files), Call: "0"}, c.want)
		})
	}
	mustFail(t, Config{Dir: tree(t, "-- go.mod --\nmodule m\nnonsense\n-- m.go --\npackage m\n")}, "go.mod:2: unknown directive")
}

func TestTags(t *testing.T) {
	dir := tree(t, goMod+"-- m.go --\npackage m\n-- t.go --\n//go:build extra && purego\n\npackage m\nconst T = 1\n")
	mustFail(t, Config{Dir: dir, Call: "T"}, "undefined: T")
	mustLoad(t, Config{Dir: dir, Call: "T", Tags: []string{"other,extra"}})
	t.Setenv("GOFLAGS", "-tags=extra")
	mustLoad(t, Config{Dir: dir, Call: "T"})
}

func TestGoModIsLeftAlone(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod")
	dir := tree(t, "-- go.mod --\nmodule m\n-- m.go --\npackage m\n")
	mustLoad(t, Config{Dir: dir, Call: "0"})
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil {
		t.Fatal(err)
	}
	prints(t, string(text), "module m\n")
}

func TestWorkspaceIsListedThroughACopy(t *testing.T) {
	const sums = "example.com/absent v1.0.0/go.mod h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=\n"
	dir := tree(t, `-- my work/go.work --
go 1.26
use ./a
replace example.com/lib => ../lib
-- my work/go.work.sum --
`+sums+`-- my work/a/go.mod --
module a
go 1.26
require example.com/lib v1.0.0
-- my work/a/a.go --
package a
import "example.com/lib"
var F = lib.F
-- lib/go.mod --
module example.com/lib
-- lib/lib.go --
package lib
func F() int { return 1 }
`)
	dir = filepath.Join(dir, "my work")
	tools := mustLoad(t, Config{Dir: dir, Target: "./a", Call: "F()"}).loader.toolchain
	env, cleanUp := tools.listingEnv()
	defer cleanUp()
	copied, _ := strings.CutPrefix(env[len(env)-1], "GOWORK=")
	if text, err := os.ReadFile(copied + ".sum"); err != nil || string(text) != sums || below(dir, copied) {
		t.Errorf("the go command would add its sums to %s.sum, which holds %q (%v)", copied, text, err)
	}
}

func TestToolchain(t *testing.T) {
	t.Setenv("GOFIPS140", "latest")
	mustFail(t, Config{Dir: t.TempDir()}, "GOFIPS140=latest is not supported")
	t.Setenv("GOFIPS140", "off")
	t.Setenv("GOARCH", "386")
	mustFail(t, Config{Dir: t.TempDir()}, "GOARCH=386 is not supported")
	t.Setenv("PATH", t.TempDir())
	mustFail(t, Config{Dir: t.TempDir()}, "the go command is not on PATH")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Load(ctx, Config{Dir: tree(t, callable)}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLoad(b *testing.B) {
	for _, path := range []string{"math/rand/v2", "fmt", "net/http"} {
		b.Run(path, func(b *testing.B) {
			dir := tree(b, goMod+"-- m.go --\npackage m\nimport _ \""+path+"\"\n")
			for b.Loop() {
				if _, err := Load(b.Context(), Config{Dir: dir, Call: "0", Models: models("")}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
