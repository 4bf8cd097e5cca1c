package load

import (
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/cache"
	"github.com/odds/odds/label"
)

const outlined = `// Package p has a comment.
package p

import "unsafe"

const (
	first = iota
	size
)

type Public struct {
	hidden part
}

type part [size]sealed

type sealed interface{ seal() }

type hidden int

func (Public) Method() {
	helper()
}

func (Public) seal()  {}
func (Public) other() {}
func (hidden) Other() {}

func helper() {
}

//go:linkname Pushed q.pushed
func Pushed(unsafe.Pointer) {
}
`

func TestAnOutlineKeepsWhatCanBeReachedOnItsOwnLines(t *testing.T) {
	var m model
	texts := map[string][]byte{"p.go": m.withoutBodies([]byte(outlined)), "q.go": []byte("package p\n//go:linkname unused q.unused\nfunc unused()\n")}
	if err := m.trim(texts); err != nil {
		t.Fatal(err)
	}
	prints(t, len(texts), "1")
	var dropped []string
	kept := strings.Split(string(texts["p.go"]), "\n")
	for i, line := range strings.Split(outlined, "\n") {
		if kept[i] == "" && line != "" {
			dropped = append(dropped, strings.TrimSpace(line))
		} else if kept[i] != line {
			t.Errorf("line %d is %q, want %q", i+1, kept[i], line)
		}
	}
	prints(t, strings.Join(dropped, "; "),
		"// Package p has a comment.; type hidden int; helper(); func (Public) other() {}; func (hidden) Other() {}; func helper() {; }")
}

func TestAnOutlineFollowsItsFilesAndItsModel(t *testing.T) {
	t.Setenv(cache.Variable, t.TempDir())
	store, err := cache.Open()
	if err != nil {
		t.Fatal(err)
	}
	p, l := &project{T: t, root: t.TempDir()}, &loader{toolchain: &toolchain{}, cache: store, sources: &sources{fset: token.NewFileSet()}}
	outline := func(modelText string) string {
		time.Sleep(2 * cache.Tick) // so that the outline is kept
		l.models = models("-- p/model.go --\npackage p\n" + modelText)
		m, _ := l.readModel("p")
		names, read := l.outline(&unit{}, m, []string{p.path("p.go")})
		text, err := read(names[0])
		p.must(err)
		return strings.Join(strings.Fields(string(text)), " ")
	}
	p.write("p.go", "package p\nconst N = 1\nconst k = 1\n")
	prints(t, outline(""), "package p const N = 1")
	prints(t, outline(""), "package p const N = 1")
	p.edit("p.go", "N = 1", "N = 2")
	prints(t, outline(""), "package p const N = 2")
	prints(t, outline("var _ = k"), "package p const N = 2 const k = 1")
	entries, _ := filepath.Glob(filepath.Join(os.Getenv(cache.Variable), "*", "*"))
	prints(t, len(entries), "2") // one for each model
}

func TestTheOutlineOfRuntimeHasAllItsAPI(t *testing.T) {
	for _, system := range []string{"linux/amd64", "windows/amd64", "darwin/arm64"} {
		goos, goarch, _ := strings.Cut(system, "/")
		t.Setenv("GOOS", goos)
		t.Setenv("GOARCH", goarch)
		outline := mustPackage(t, mustLoad(t, Config{Target: "unicode/utf8", Call: "0"}), "runtime")
		for _, name := range stackFunctions {
			if outline.Func(name) == nil {
				t.Errorf("%s: no runtime.%s", system, name)
			}
		}
		if goos != "linux" {
			continue // the whole package is slow to load
		}
		whole := mustLoad(t, Config{Target: "runtime", Call: "0"}).Target
		prints(t, api(outline), api(whole))
	}
}

func api(pkg *ssa.Package) string {
	var text strings.Builder
	for _, name := range pkg.Pkg.Scope().Names() {
		object := pkg.Pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		text.WriteString(pkg.Prog.Fset.Position(object.Pos()).String() + " " + object.String() + "\n")
		for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
			if method.Obj().Exported() {
				text.WriteString(method.String() + "\n")
			}
		}
	}
	return text.String()
}

// A target's bodies are never deferred, so it serves as the reference.
func TestDeferredBodiesGiveTheSameCode(t *testing.T) {
	late := mustLoad(t, Config{Target: "unicode/utf16", Call: "0"})
	for _, path := range []string{"math", "math/bits", "container/list"} {
		pkg := mustPackage(t, late, path)
		if len(late.created[pkg.Pkg].deferred) == 0 {
			t.Errorf("%s has no deferred bodies", path)
		}
		early, err := Load(t.Context(), Config{Target: path, Call: "0", Models: models("")})
		if err != nil {
			t.Fatal(err)
		}
		early.Target.SetDebugMode(false)
		for name, member := range early.Target.Members {
			if fn, ok := member.(*ssa.Function); ok && name != EntryName {
				prints(t, listingOf(t, late, pkg.Func(name)), listingOf(t, early, fn))
			} else if named, ok := member.Type().(*types.Named); ok && member == early.Target.Type(name) {
				for i := range named.NumMethods() {
					twin := pkg.Type(name).Type().(*types.Named).Method(i)
					prints(t, listingOf(t, late, late.SSA.FuncValue(twin)), listingOf(t, early, early.SSA.FuncValue(named.Method(i))))
				}
			}
		}
	}
}

func TestASpecSeesTheLocalsOfADeferredBody(t *testing.T) {
	dir := tree(t, goMod+"-- m.go --\npackage m\nimport \"math/bits\"\nvar N = bits.Len64(9)\n")
	spec, err := label.ParseSpec("big=in bits.Add64: carryOut > carry")
	if err != nil {
		t.Fatal(err)
	}
	p := mustLoad(t, Config{Target: dir, Call: "N", Specs: []label.Spec{spec}})
	prints(t, len(p.Specs[0].Inputs), "2")
	contains(t, listingOf(t, p, p.Specs[0].Function), "var carryOut uint64")
}
