package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSupportedReleases(t *testing.T) {
	for _, goVersion := range []string{"go1.26.3", "go1.26rc1", "go1.26.0 X:jsonv2", "go1.27.0", newestTested} {
		if err := (&toolchain{GOVERSION: goVersion}).checkRelease(); err != nil {
			t.Errorf("%q: %v", goVersion, err)
		}
	}
}

// The go command accepts no toolchain that is older than the go line.
func TestAdviceOnAnUnknownRelease(t *testing.T) {
	for _, c := range []struct{ goVersion, module, workspace, want string }{
		{"go1.99.0", "", "", "reads only Go 1.26 or 1.27; set GOTOOLCHAIN=" + newestTested},
		{"go1.25.9", "go 1.24", "", "set GOTOOLCHAIN=" + newestTested},
		{"go1.99.0", "go 1.27", "", "set GOTOOLCHAIN=" + newestTested},
		{"go1.99.0", "go 1.27.40", "", "set GOTOOLCHAIN=go1.27.40"},
		{"go1.99.0", "go 1.26", "go 1.27.40\nuse .", "set GOTOOLCHAIN=go1.27.40"},
		{"go1.99.0", "go 1.99\nunheard of", "", "go.mod needs go1.99, so install a newer odds"},
		{"go1.20.1", "go 1.20", "", "install one of those"},
		{"", "", "", "install one of those"},
	} {
		write := func(name, text string) string {
			if text == "" {
				return ""
			}
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			return path
		}
		tools := &toolchain{GOVERSION: c.goVersion, GOMOD: write("go.mod", c.module), GOWORK: write("go.work", c.workspace)}
		if err := tools.checkRelease(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// This fails for a new release until its experiments are listed.
func TestTagsAreTheToolchains(t *testing.T) {
	for _, setting := range []string{"", "jsonv2", "nojsonv2,arenas"} {
		t.Setenv("GOEXPERIMENT", setting)
		tools, err := findToolchain(t.Context(), t.TempDir(), nil)
		if err != nil {
			t.Fatal(err)
		}
		const format = `-f={{join context.ReleaseTags " "}} {{join context.ToolTags " "}}`
		listed, err := tools.run(t.Context(), tools.env, "list", format, "unsafe")
		if err != nil {
			t.Fatal(err)
		}
		got, want := slices.Concat(tools.releaseTags(), tools.toolTags()), strings.Fields(string(listed))
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("with GOEXPERIMENT=%s the tags are\n%v, but the go command's are\n%v", setting, got, want)
		}
	}
}

// A test file is selected by odds, not by the go command.
func TestTestFilesOfTheRelease(t *testing.T) {
	release := mustLoad(t, Config{Dir: t.TempDir(), Target: "errors", Call: "0"}).loader.toolchain.release()
	dir := tree(t, goMod+"-- m.go --\npackage m\n"+
		"-- new_test.go --\n//go:build "+release+"\n\npackage m\n\nfunc F() int { return 0 }\n"+
		"-- old_test.go --\n//go:build !"+release+"\n\npackage m\n\nfunc F() bool { return false }\n")
	prints(t, resultsOf(mustLoad(t, Config{Dir: dir, Call: "F()"})), "int")
}
