package load

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/txtar"
)

const goMod = "-- go.mod --\nmodule example.com/m\n\ngo 1.26\n"

// tree writes a txtar archive to a new folder.
func tree(t testing.TB, archive string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "a folder")
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

// models makes models of a txtar archive, with a light runtime to save time.
func models(archive string) fstest.MapFS {
	files := fstest.MapFS{"runtime/runtime.go": {Data: []byte("//odds:declarations-only\n\npackage runtime\n")}}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		files[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return files
}

// mustLoad also builds every package outside the standard library.
func mustLoad(t *testing.T, config Config) *Program {
	t.Helper()
	if config.Models == nil {
		config.Models = models("")
	}
	p, err := Load(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	listingOf(t, p, p.Entry)
	for _, pkg := range p.InitOrder() {
		listingOf(t, p, pkg.Func("init"))
	}
	return p
}

func mustFail(t *testing.T, config Config, want ...string) {
	t.Helper()
	if config.Models == nil {
		config.Models = models("")
	}
	_, err := Load(t.Context(), config)
	if err == nil {
		t.Fatalf("%q %q loaded, want an error with %q", config.Call, config.Stubs, want)
	}
	contains(t, err.Error(), want...)
}

func mustPackage(t *testing.T, p *Program, path string) *ssa.Package {
	t.Helper()
	pkg, err := p.Package(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// listingOf builds fn and disassembles it.
func listingOf(t *testing.T, p *Program, fn *ssa.Function) string {
	t.Helper()
	if err := p.Build(fn); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if _, err := fn.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func firstCallee(t *testing.T, fn *ssa.Function) *ssa.Function {
	t.Helper()
	for _, instr := range fn.Blocks[0].Instrs {
		if call, ok := instr.(*ssa.Call); ok {
			return call.Call.StaticCallee()
		}
	}
	t.Fatalf("%s calls nothing", fn)
	return nil
}

func resultsOf(p *Program) string {
	var names []string
	for _, result := range p.Results {
		names = append(names, types.TypeString(result, (*types.Package).Name))
	}
	return strings.Join(names, ", ")
}

func contains(t *testing.T, got string, want ...string) {
	t.Helper()
	for _, part := range want {
		if !strings.Contains(got, part) {
			t.Errorf("missing %q in:\n%s", part, got)
		}
	}
}

// prints checks got as %v shows it.
func prints[T any](t *testing.T, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}
