package stdlib_test

import (
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/stdlib"
)

// modelled returns the standard packages of the toolchain in use that have a model.
func modelled(t *testing.T) (paths []string) {
	t.Helper()
	standard, err := exec.Command("go", "list", "std").Output()
	if err != nil {
		t.Fatal(err)
	}
	err = fs.WalkDir(stdlib.Source(), ".", func(name string, entry fs.DirEntry, err error) error {
		dir := path.Dir(name)
		switch {
		case err != nil || entry.IsDir() || dir == "odds/machine" || slices.Contains(paths, dir):
		case slices.Contains(strings.Fields(string(standard)), dir):
			paths = append(paths, dir)
		case !isConstrained(t, name):
			t.Errorf("%s models a package that the standard library does not have", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func isConstrained(t *testing.T, name string) bool {
	t.Helper()
	text, err := fs.ReadFile(stdlib.Source(), name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.HasPrefix(string(text), "//go:build ")
}

// Loading a package fails if its model replaces what is not there, or does not fit the rest.
func TestModelsFitTheToolchain(t *testing.T) {
	for _, setting := range []string{"GOOS=linux", "GOOS=darwin", "GOOS=windows", "GOEXPERIMENT=jsonv2", "GOEXPERIMENT=nojsonv2"} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			p, err := load.Load(t.Context(), load.Config{Dir: t.TempDir(), Target: "errors", Call: "0", Models: stdlib.Source()})
			if err != nil {
				t.Fatal(err)
			}
			for _, path := range modelled(t) {
				pkg, err := p.Package(path)
				if err == nil {
					err = p.Build(pkg.Func("init"))
				}
				if err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
		})
	}
}
