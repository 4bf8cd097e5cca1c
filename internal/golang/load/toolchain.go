package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/modfile"
)

var (
	// pureTags select Go code where a package also has assembly.
	pureTags = []string{"purego", "math_big_pure_go"}
	// architectures are the 64-bit little-endian ones.
	architectures = []string{"amd64", "arm64", "loong64", "mips64le", "ppc64le", "riscv64"}
)

// A toolchain is the go command, as set up for one folder.
type toolchain struct {
	GOVERSION, GOROOT, GOOS, GOARCH, GOAMD64, GOMOD, GOMODCACHE, GOFLAGS, GOWORK, GOEXPERIMENT, GOFIPS140 string

	settings string    // all that go env said
	found    time.Time // just before it was asked

	dir  string
	env  []string
	tags []string
}

func findToolchain(ctx context.Context, dir string, tags []string) (*toolchain, error) {
	t := &toolchain{dir: dir, found: time.Now()}
	t.env = append(os.Environ(), "CGO_ENABLED=0", "GO111MODULE=on", "GOPACKAGESDRIVER=off", "PWD="+dir)
	output, err := t.run(ctx, t.env, "env", "-json",
		"GOVERSION", "GOROOT", "GOOS", "GOARCH", "GOMOD", "GOMODCACHE", "GOFLAGS", "GOWORK",
		"GOEXPERIMENT", "GOFIPS140", "GOAMD64", "GOARM64", "GOMIPS64", "GOPPC64", "GORISCV64")
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(output, t); err != nil {
		return nil, fmt.Errorf("cannot read the output of go env: %w", err)
	}
	t.settings = string(output)
	t.setTags(tags)
	return t, t.supported()
}

// run runs the go command, and returns its output or its complaint.
func (t *toolchain) run(ctx context.Context, env []string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = t.dir, env, &stderr
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("the go command is not on PATH; reading Go source needs %s (https://go.dev/dl)", releaseNames())
	case err != nil && stderr.Len() > 0:
		return nil, errors.New(strings.TrimSpace(stderr.String()))
	case err != nil:
		return nil, fmt.Errorf("cannot run the go command: %w", err)
	}
	return output, nil
}

func (t *toolchain) supported() error {
	if err := t.checkRelease(); err != nil {
		return err
	}
	if !slices.Contains(architectures, t.GOARCH) {
		return fmt.Errorf("GOARCH=%s is not supported; set it to a 64-bit little-endian processor, such as amd64 or arm64", t.GOARCH)
	}
	if t.GOFIPS140 != "" && t.GOFIPS140 != "off" {
		return fmt.Errorf("GOFIPS140=%s is not supported, since that mode needs assembly; set it to off", t.GOFIPS140)
	}
	return nil
}

// setTags adds the user's tags to ours. As with the go command, those in
// GOFLAGS count only if no others are given.
func (t *toolchain) setTags(tags []string) {
	list := strings.Join(tags, ",")
	if list == "" {
		list = t.flag("tags")
	}
	t.tags = slices.Concat(pureTags, strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }))
}

// flag returns the value that GOFLAGS gives to a flag.
func (t *toolchain) flag(name string) (value string) {
	for field := range strings.FieldsSeq(t.GOFLAGS) {
		if rest, ok := strings.CutPrefix(strings.TrimLeft(field, "-"), name+"="); ok {
			value = rest
		}
	}
	return value
}

func (t *toolchain) buildFlags() []string {
	flags := []string{"-tags=" + strings.Join(t.tags, ",")}
	if t.flag("mod") == "mod" {
		flags = append(flags, "-mod=readonly") // or listing would rewrite go.mod
	}
	return flags
}

func (t *toolchain) inModule() bool { return t.GOMOD != "" && t.GOMOD != os.DevNull }

func (t *toolchain) inWorkspace() bool { return t.GOWORK != "" && t.GOWORK != "off" }

func (t *toolchain) standardDir() string { return filepath.Join(t.GOROOT, "src") }

// selects reports whether a file's name and build constraints put it in the
// build. It does not look for import "C".
func (t *toolchain) selects(filename string, cgo bool) bool {
	match, err := t.buildContext(cgo).MatchFile(filepath.Split(filename))
	return match || err != nil // parsing the file reports the error
}

func (t *toolchain) buildContext(cgo bool) *build.Context {
	config := build.Default
	config.GOOS, config.GOARCH, config.BuildTags, config.CgoEnabled = t.GOOS, t.GOARCH, t.tags, cgo
	config.ReleaseTags, config.ToolTags = t.releaseTags(), t.toolTags()
	return &config
}

// goFiles returns the selected Go files of a folder: its tests, or else the
// others, including those that only a build with cgo selects.
func (t *toolchain) goFiles(dir string, tests bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		if !entry.IsDir() && filepath.Ext(name) == ".go" && isTestFile(name) == tests &&
			(t.selects(name, false) || !tests && t.selects(name, true)) {
			files = append(files, name)
		}
	}
	return files, nil
}

func isTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

func below(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && filepath.IsLocal(relative)
}

// listingEnv returns the environment for go list. In a workspace that command
// adds to go.work.sum whatever -mod says, so it is given a copy of the workspace.
// If no copy can be made, the go command is left to explain what is wrong.
func (t *toolchain) listingEnv() (env []string, cleanUp func()) {
	if !t.inWorkspace() || isVendored(t.GOWORK) {
		return t.env, func() {}
	}
	dir, err := os.MkdirTemp("", "odds-workspace-")
	if err != nil {
		return t.env, func() {}
	}
	env, copied := t.env, filepath.Join(dir, "go.work")
	if copyWorkspace(t.GOWORK, copied) == nil {
		env = append(slices.Clip(env), "GOWORK="+copied)
	}
	return env, func() { _ = os.RemoveAll(dir) }
}

// isVendored reports whether a workspace has a vendor folder, and so needs no sums.
func isVendored(workFile string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(workFile), "vendor"))
	return err == nil
}

// copyWorkspace copies a go.work file, with its folders made absolute, and its sums.
func copyWorkspace(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(from, text, nil)
	if err != nil {
		return err
	}
	anchor := func(line *modfile.Line, folder string) {
		if !filepath.IsAbs(folder) {
			line.Token[len(line.Token)-1] = modfile.AutoQuote(filepath.Join(filepath.Dir(from), folder))
		}
	}
	for _, use := range work.Use {
		anchor(use.Syntax, use.Path)
	}
	for _, replace := range work.Replace {
		if replace.New.Version == "" {
			anchor(replace.Syntax, replace.New.Path)
		}
	}
	if sums, err := os.ReadFile(from + ".sum"); err == nil {
		if err := os.WriteFile(to+".sum", sums, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(to, modfile.Format(work.Syntax), 0o600)
}
