package odds_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/odds/odds"

// layers go from the bottom up, as docs/architecture.md draws them. A package may import
// those of its own folder, and those of the layers below. A folder includes the ones inside it.
var layers = [][]string{
	{"internal/lazyregexp"},
	{"internal/suggest", "internal/testname", "internal/show", "internal/sys", "internal/num", "choice", "label", "export"},
	{"internal/linear", "internal/sliced", "internal/sparse", "internal/vector", "internal/outcome", "covering"},
	{"internal/digraph", "internal/factors", "program"},
	{"internal/transient"},
	{"dtmc", "search"},
	{"explorer", "internal/mdp"},
	{"internal/logic"},
	{"internal/target", "internal/guarded", "property"},
	{"internal/golang", "internal/prism", "internal/jani", "internal/b", "internal/report"},
	{"internal/engine", "internal/frontend"},
	{"internal/cli"},
	{"mbt/internal/codec", "mbt/internal/jsonvalue", "mbt/internal/rows", "mbt/internal/bias", "mbt/internal/linear", "mbt/internal/stored"},
	{"mbt/internal/event", "mbt/internal/trace"},
	{"mbt/internal/spec", "mbt/liveness"},
	{"mbt/internal/gospace", "mbt/internal/bspace", "mbt/internal/system"},
	{"mbt/internal/planner"},
	{"mbt/internal/cmdline"},
	{".", "mbt"},
	{"oddstest", "classes"},
	{"cmd", "bench", "examples", "internal/compat"},
}

func placeOf(t *testing.T, path string) (layer int, folder string) {
	t.Helper()
	path = "." + strings.TrimPrefix(path, module) + "/"
	for layer, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(path, "./"+folder+"/") || path == folder+"/" {
				return layer, folder
			}
		}
	}
	t.Fatalf("%s is in no layer", path)
	return 0, ""
}

func loadImports(t *testing.T, patterns ...string) []*packages.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}, patterns...)
	if err != nil || len(loaded) == 0 {
		t.Fatal("no packages:", err)
	}
	return loaded
}

func TestImportsRunDownward(t *testing.T) {
	t.Parallel()
	for _, pkg := range loadImports(t, "./...") {
		layer, folder := placeOf(t, pkg.PkgPath)
		for imported := range pkg.Imports {
			if !strings.HasPrefix(imported, module) {
				continue
			}
			if below, other := placeOf(t, imported); below >= layer && other != folder {
				t.Errorf("%s imports %s, which is not in a layer below it", pkg.PkgPath, imported)
			}
		}
	}
}

// This also keeps go/ssa out of a test that uses mbt.
func TestOnlyFrontendKnowsTheFrontEnds(t *testing.T) {
	t.Parallel()
	packages.Visit(loadImports(t, "./internal/engine/...", "./internal/report/...", "./internal/cli", "./mbt/..."), nil, func(pkg *packages.Package) {
		for imported := range pkg.Imports {
			for _, banned := range []string{module + "/internal/golang", module + "/internal/prism", "golang.org/x/tools"} {
				if strings.HasPrefix(imported, banned) && !strings.HasPrefix(pkg.PkgPath, banned) {
					t.Errorf("%s imports %s", pkg.PkgPath, imported)
				}
			}
		}
	})
}

func TestRootStaysSmall(t *testing.T) {
	t.Parallel()
	const mostFiles, mostLines = 10, 1500
	sources := slices.DeleteFunc(must(filepath.Glob("*.go")), func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	lines := 0
	for _, name := range sources {
		lines += bytes.Count(must(os.ReadFile(name)), []byte("\n"))
	}
	if len(sources) > mostFiles || lines > mostLines {
		t.Errorf("the root has %d source files and %d lines; logic belongs in internal/engine", len(sources), lines)
	}
}
