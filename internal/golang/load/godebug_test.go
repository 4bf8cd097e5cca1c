package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/odds/odds/internal/golang/cache"
)

// settingsOf returns the defaults of two settings: one changed in Go 1.21, the other in 1.24.
func settingsOf(t *testing.T, config Config) string {
	t.Helper()
	all, err := mustLoad(t, config).DefaultGODEBUG()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.DeleteFunc(strings.Split(all, ","), func(setting string) bool {
		return !strings.HasPrefix(setting, "panicnil=") && !strings.HasPrefix(setting, "randseednop=")
	}), ",")
}

// The rules are those of https://go.dev/doc/godebug.
func TestDefaultGODEBUG(t *testing.T) {
	t.Parallel()
	const (
		library = "-- m.go --\npackage m\n\nfunc F() {}\n"
		program = "-- main.go --\n//go:debug panicnil=1\n\npackage main\n\n//go:debug randseednop=0\nfunc F() {}\n"
		tests   = "-- a_test.go --\n//go:debug panicnil=1\npackage m\n\nfunc G() {}\n" +
			"-- b_test.go --\n//go:debug randseednop=0\npackage m_test\n"
	)
	module := func(lines string) string { return "-- go.mod --\nmodule m\n" + lines + "\n" }
	for _, c := range []struct{ name, files, call, want string }{
		{"current", goMod + library, "F()", ""},
		{"go line", module("go 1.22") + library, "F()", "randseednop=0"},
		{"no go line", module("") + library, "F()", "panicnil=1,randseednop=0"},
		{"block", module("go 1.26\ngodebug (\ndefault=go1.20\nrandseednop=1\n)") + library, "F()", "panicnil=1,randseednop=1"},
		{
			"workspace", module("go 1.20\ngodebug randseednop=0") + library + "-- go.work --\ngo 1.26\ngodebug panicnil=0\nuse .\n",
			"F()", "panicnil=0",
		},
		{"directive", module("go 1.26\ngodebug panicnil=0") + program, "F()", "panicnil=1"},
		{"no module", program, "F()", "panicnil=1"},
		{"tests unused", goMod + library + tests, "F()", ""},
		{"tests used", goMod + library + tests, "G()", "panicnil=1,randseednop=0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			prints(t, settingsOf(t, Config{Target: tree(t, c.files), Call: c.call}), c.want)
		})
	}
}

func TestDefaultGODEBUGFollowsEdits(t *testing.T) {
	t.Parallel()
	dir := tree(t, goMod+"-- main.go --\npackage main\n\nfunc main() {}\n")
	for _, step := range []struct{ file, text, want string }{
		{"go.mod", "module m\ngo 1.24\n", ""},
		{"go.mod", "module m\ngo 1.23\n", "randseednop=0"},
		{"main.go", "//go:debug randseednop=1\npackage main\n\nfunc main() {}\n", "randseednop=1"},
		{"go.work", "go 1.23\ngodebug panicnil=1\nuse .\n", "panicnil=1,randseednop=1"},
	} {
		if err := os.WriteFile(filepath.Join(dir, step.file), []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * cache.Tick) // so that the answer is kept
		prints(t, settingsOf(t, Config{Target: dir}), step.want)
	}
}
