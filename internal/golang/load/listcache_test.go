package load

import (
	"archive/zip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/odds/odds/internal/golang/cache"
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "odds-cache-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.Setenv(cache.Variable, dir); err != nil {
		panic(err)
	}
	m.Run()
}

// A project is a folder that a test edits between two listings of its package m.
type project struct {
	*testing.T
	root string
	tags []string
}

func (p *project) path(name string) string { return filepath.Join(p.root, name) }

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// write always gives the same time, and one old enough for the go command's own index.
func (p *project) write(name, text string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o666))
	p.must(os.Chtimes(p.path(name), time.Time{}, time.Unix(1e9, 0)))
}

func (p *project) edit(name, from, to string) {
	text, err := os.ReadFile(p.path(name))
	p.must(err)
	p.write(name, strings.Replace(string(text), from, to, 1))
}

func (p *project) remove(name string) { p.must(os.RemoveAll(p.path(name))) }

func (p *project) link(name, target string) {
	p.remove(name)
	if err := os.Symlink(p.path(target), p.path(name)); err != nil {
		p.Skip(err)
	}
}

func (p *project) goCommand(arguments ...string) {
	command := exec.Command("go", arguments...)
	command.Dir = p.path("m")
	if output, err := command.CombinedOutput(); err != nil {
		p.Fatalf("%v: %s", err, output)
	}
}

// list describes the packages. If onlyCached, go list cannot run.
func (p *project) list(onlyCached bool) string {
	store, err := cache.Open()
	p.must(err)
	tools, err := findToolchain(p.Context(), p.path("m"), p.tags)
	if err != nil {
		return "error: " + err.Error()
	}
	if onlyCached {
		tools.env = append(tools.env, "GOFLAGS=-no-such-flag")
	}
	found, err := tools.listCached(p.Context(), store, []string{"."})
	if err != nil {
		return "error: " + err.Error()
	}
	var text strings.Builder
	for _, pkg := range found.Packages {
		fmt.Fprintln(&text, pkg.Name, pkg.GoVersion, pkg.Files, pkg.Errors)
	}
	return filepath.ToSlash(strings.ReplaceAll(text.String(), p.root+string(filepath.Separator), ""))
}

func newProject(t *testing.T) *project {
	p := &project{T: t, root: t.TempDir()}
	t.Setenv(cache.Variable, t.TempDir())
	t.Setenv("GOENV", p.path("env"))
	t.Setenv("GOPROXY", "off")
	for _, name := range []string{"GOFLAGS", "GOWORK"} {
		t.Setenv(name, "")
	}
	p.write("m/go.mod", "module example.com/m\ngo 1.26\nrequire example.com/m/dep v1.0.0\nreplace example.com/m/dep => ../one\n")
	p.write("m/m.go", "package m\nimport _ \"example.com/m/dep\"\nimport _ \"example.com/m/a/b\"\n")
	p.write("m/tagged.go", "//go:build blue\n\npackage m\n")
	p.write("m/a/b/b.go", "package b\n")
	p.write("m/a/c/c.go", "package c\n")
	for _, name := range []string{"one", "two"} {
		p.write(name+"/go.mod", "module example.com/m/dep\ngo 1.25\n")
		p.write(name+"/dep.go", "package dep\n")
	}
	return p
}

func (p *project) useWorkspace() { p.write("go.work", "go 1.26\nuse ./m\n") }

func (p *project) useVendor() { p.goCommand("mod", "vendor") }

// useModuleCache serves the dependency from a folder that acts as a proxy.
func (p *project) useModuleCache() {
	var archive strings.Builder
	packed := zip.NewWriter(&archive)
	file, err := packed.Create("example.com/m/dep@v1.0.0/dep.go")
	p.must(err)
	_, err = file.Write([]byte("package dep\n"))
	p.must(err)
	p.must(packed.Close())
	p.write("proxy/example.com/m/dep/@v/v1.0.0.zip", archive.String())
	p.write("proxy/example.com/m/dep/@v/v1.0.0.mod", "module example.com/m/dep\n")
	p.write("proxy/example.com/m/dep/@v/v1.0.0.info", `{"Version": "v1.0.0"}`)
	p.edit("m/go.mod", "replace", "//")
	p.Setenv("GOMODCACHE", p.path("modules"))
	p.Setenv("GOFLAGS", "-modcacherw")
	p.Setenv("GOSUMDB", "off")
	p.Setenv("GOPROXY", "file:///"+strings.TrimPrefix(filepath.ToSlash(p.path("proxy")), "/"))
	p.goCommand("mod", "tidy")
	p.Setenv("GOPROXY", "off")
}

func TestAChangeIsNeverHiddenByTheCache(t *testing.T) {
	for _, c := range []struct {
		name          string
		setUp, change func(p *project)
		want          string // after the change, and not before
	}{
		{"constraint of the same size and time", nil, func(p *project) { p.edit("m/tagged.go", "blue", "!red") }, "m/tagged.go"},
		{"import of the same size and time", nil, func(p *project) { p.edit("m/m.go", "a/b", "a/c") }, "c.go"},
		{"name of the same size and time", nil, func(p *project) { p.edit("one/dep.go", "dep", "new") }, "new go1.25"},
		{"new file", nil, func(p *project) { p.write("m/a/b/new.go", "package b\n") }, "new.go"},
		{"file of another package", nil, func(p *project) { p.write("m/a/b/d.go", "package d\n") }, "found packages"},
		{"deleted file", func(p *project) { p.write("m/a/b/a.go", "package b\n") }, func(p *project) { p.remove("m/a/b/a.go") }, "[m/a/b/b.go]"},
		{"deleted folder", nil, func(p *project) { p.remove("m/a") }, "example.com/m/a/b"},
		{"tags", nil, func(p *project) { p.tags = []string{"blue"} }, "m/tagged.go"},
		{"GOFLAGS", nil, func(p *project) { p.Setenv("GOFLAGS", "-tags=blue") }, "m/tagged.go"},
		{"go env -w", nil, func(p *project) { p.goCommand("env", "-w", "GOFLAGS=-tags=blue") }, "m/tagged.go"},
		{"GOOS", func(p *project) { p.write("m/m_openbsd.go", "package m\n") }, func(p *project) { p.Setenv("GOOS", "openbsd") }, "m_openbsd.go"},
		{"GOEXPERIMENT", func(p *project) { p.edit("m/tagged.go", "blue", "goexperiment.arenas") },
			func(p *project) { p.Setenv("GOEXPERIMENT", "arenas") }, "m/tagged.go"},
		{"language version", nil, func(p *project) { p.edit("m/go.mod", "1.26", "1.25") }, "m go1.25"},
		{"another toolchain", nil, func(p *project) { p.Setenv("GOTOOLCHAIN", "path"); p.edit("m/go.mod", "1.26", "1.99") }, "go1.99"},
		{"replace", nil, func(p *project) { p.edit("m/go.mod", "one", "two") }, "two/dep.go"},
		{"go.mod of a replacement", nil, func(p *project) { p.edit("one/go.mod", "1.25", "1.21") }, "dep go1.21"},
		{"nested module", nil, func(p *project) { p.write("m/a/go.mod", "module other\n") }, "example.com/m/a/b"},
		{"rival package", nil, func(p *project) { p.write("m/dep/dep.go", "package dep\n") }, "ambiguous import"},
		{"new vendor folder", nil, (*project).useVendor, "vendor"},
		{"vendored file", (*project).useVendor, func(p *project) { p.write("m/vendor/example.com/m/dep/new.go", "package dep\n") }, "new.go"},
		{"modules.txt", (*project).useVendor, func(p *project) { p.edit("m/vendor/modules.txt", "1.25", "1.21") }, "dep go1.21"},
		{"deleted vendor folder", (*project).useVendor, func(p *project) { p.remove("m/vendor") }, "one/dep.go"},
		{"new go.work", nil, func(p *project) { p.write("go.work", "go 1.26\nuse ./m\nuse ./two\n") }, "two/dep.go"},
		{"edited go.work", (*project).useWorkspace, func(p *project) { p.edit("go.work", "use", "replace example.com/m/dep => ./two\nuse") }, "two/dep.go"},
		{"go.mod in a workspace", (*project).useWorkspace, func(p *project) { p.edit("m/go.mod", "one", "two") }, "two/dep.go"},
		{"go.sum", (*project).useModuleCache, func(p *project) { p.write("m/go.sum", "") }, "go.sum"},
		{"cleaned module cache", (*project).useModuleCache, func(p *project) { p.remove("modules") }, "GOPROXY=off"},
		{"linked file", func(p *project) { p.write("text", "//go:build blue\n\npackage m\n"); p.link("m/linked.go", "text") },
			func(p *project) { p.edit("text", "blue", "!red") }, "m/linked.go"},
		{"linked folder", func(p *project) {
			p.link("link", "one")
			p.edit("m/go.mod", "one", "link")
			p.write("two/new.go", "package dep\n")
		},
			func(p *project) { p.link("link", "two") }, "new.go"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t)
			if c.setUp != nil {
				c.setUp(p)
			}
			before := p.prime()
			if strings.Contains(before, c.want) {
				t.Fatalf("%q is there before the change:\n%s", c.want, before)
			}
			c.change(p)
			contains(t, p.list(false), c.want)
		})
	}
}

// prime returns a listing, once it comes from the cache.
func (p *project) prime() string {
	var first, second string
	for range 50 { // a file system may keep times in whole seconds
		time.Sleep(cache.Tick)
		first, second = p.list(false), p.list(true)
		if first == second && !strings.HasPrefix(first, "error") {
			return first
		}
	}
	p.Fatalf("the cache gives\n%s\nin place of\n%s", second, first)
	return ""
}

func TestOtherFilesLeaveTheCacheValid(t *testing.T) {
	p := newProject(t)
	before := p.prime()
	p.write("m/chain.tra", "")
	p.write("m/a/c/new.go", "package c\n")
	prints(t, p.list(true), before)
}

func TestListsThatAreNotCached(t *testing.T) {
	for name, setUp := range map[string]func(p *project){
		"turned off": func(p *project) { p.Setenv(cache.Variable, "off") },
		"no folder":  func(p *project) { p.Setenv(cache.Variable, p.path("m/m.go/cache")) },
		"an error":   func(p *project) { p.remove("m/a") },
		"an overlay": func(p *project) { p.write("overlay", "{}"); p.Setenv("GOFLAGS", "-overlay="+p.path("overlay")) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			setUp(p)
			time.Sleep(cache.Tick)
			contains(t, p.list(false), "m/m.go")
			contains(t, p.list(true), "no-such-flag")
		})
	}
}

func TestAnotherGOROOTIsListedAnew(t *testing.T) {
	p := newProject(t)
	p.write("m/std.go", "package m\nimport _ \"unicode/utf8\"\n")
	p.prime()
	tools, err := findToolchain(t.Context(), p.root, nil)
	p.must(err)
	for _, name := range []string{"bin", "pkg", "go.env", "VERSION"} {
		p.must(os.MkdirAll(p.path("other"), 0o777))
		if err := os.Symlink(filepath.Join(tools.GOROOT, name), p.path("other/"+name)); err != nil {
			t.Skip(err)
		}
	}
	p.write("other/src/unicode/utf8/utf8.go", "package utf8\n")
	t.Setenv("GOROOT", p.path("other"))
	contains(t, p.prime(), "[other/src/unicode/utf8/utf8.go]")
	p.write("other/src/unicode/utf8/patch.go", "package utf8\n")
	contains(t, p.list(false), "patch.go")
}

func TestSourceAndEmbeddedFilesAreReadOnEveryRun(t *testing.T) {
	p := newProject(t)
	p.write("m/e.go", "package m\nimport _ \"embed\"\nconst N = 1\n//go:embed *.txt\nvar text string\n")
	p.write("m/a.txt", "old")
	load := func() string {
		program := mustLoad(t, Config{Target: p.path("m"), Call: "[N]int{}"})
		embedded, err := program.Embedded(program.Target)
		p.must(err)
		return resultsOf(program) + " " + string(embedded[program.Target.Var("text")][0].Data)
	}
	time.Sleep(cache.Tick)
	prints(t, load(), "[1]int old")
	p.remove("m/a.txt")
	p.write("m/b.txt", "new")
	prints(t, load(), "[1]int new")
	p.edit("m/e.go", "N = 1", "N = 2")
	prints(t, load(), "[2]int new")
}

func TestRunsShareTheCache(t *testing.T) {
	p := newProject(t)
	time.Sleep(cache.Tick)
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() { contains(t, p.list(false), "one/dep.go") })
	}
	runs.Wait()
	contains(t, p.prime(), "one/dep.go")
}
