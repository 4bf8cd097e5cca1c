package load

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A goList is the answer of one go list, in a form that can be cached.
type goList struct {
	Packages []goPackage // each after its imports
	Matched  []string
}

type goPackage struct {
	Path, Name, Dir string
	Files, Ignored  []string
	Imports         map[string]string
	GoVersion       string // empty outside a module
	Errors          []packages.Error
}

func (t *toolchain) isStandard(pkg goPackage) bool {
	return pkg.GoVersion == "" && below(t.standardDir(), pkg.Dir)
}

func (t *toolchain) isInstalled(pkg goPackage) bool {
	return t.isStandard(pkg) || below(t.GOMODCACHE, pkg.Dir)
}

// list runs go list. That command has an index of its own, which misses an edit
// that keeps a file's size and time, and it is five times as slow without.
func (t *toolchain) list(ctx context.Context, patterns []string) (goList, error) {
	found, err := t.runList(ctx, patterns)
	if err == nil && slices.ContainsFunc(found.Packages, t.contradicts) {
		return t.runList(ctx, patterns, "GODEBUG="+strings.TrimPrefix(os.Getenv("GODEBUG")+",goindex=0", ","))
	}
	return found, err
}

// contradicts reports whether the files of a user's package say otherwise than pkg.
func (t *toolchain) contradicts(pkg goPackage) bool {
	if pkg.Dir == "" || t.isInstalled(pkg) {
		return false
	}
	actual, err := t.buildContext(false).ImportDir(pkg.Dir, 0)
	unlisted := func(path string) bool { return pkg.Imports[path] == "" }
	return err != nil && len(pkg.Errors) == 0 || err == nil && (actual.Name != pkg.Name ||
		!slices.EqualFunc(actual.GoFiles, pkg.Files, func(name, path string) bool { return name == filepath.Base(path) }) ||
		len(pkg.Errors) == 0 && slices.ContainsFunc(actual.Imports, unlisted) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(pkg.Imports)), func(path string) bool { return !slices.Contains(actual.Imports, path) }))
}

func (t *toolchain) runList(ctx context.Context, patterns []string, settings ...string) (goList, error) {
	env, cleanUp := t.listingEnv()
	defer cleanUp()
	config := &packages.Config{
		Context:    ctx,
		Mode:       packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
		Dir:        t.dir,
		Env:        slices.Concat(env, settings),
		BuildFlags: t.buildFlags(),
	}
	roots, err := packages.Load(config, patterns...)
	if ctx.Err() != nil {
		return goList{}, ctx.Err()
	}
	if err != nil {
		// go/packages wraps the go command's own words, which are the useful part.
		if _, stderr, ok := strings.Cut(err.Error(), "stderr: "); ok {
			return goList{}, errors.New(strings.TrimSpace(stderr))
		}
		return goList{}, err
	}
	var found goList
	for pkg := range packages.Postorder(roots) {
		found.Packages = append(found.Packages, newGoPackage(pkg))
	}
	for _, root := range roots {
		found.Matched = append(found.Matched, root.ID)
	}
	return found, nil
}

func newGoPackage(pkg *packages.Package) goPackage {
	made := goPackage{
		Path: pkg.ID, Name: pkg.Name, Dir: pkg.Dir,
		Files: pkg.GoFiles, Ignored: pkg.IgnoredFiles,
		Imports: map[string]string{}, Errors: pkg.Errors,
	}
	if pkg.Module != nil {
		// The go command assumes 1.16 of a module that does not say.
		made.GoVersion = "go" + cmp.Or(pkg.Module.GoVersion, "1.16")
	}
	for written, imported := range pkg.Imports {
		made.Imports[written] = imported.ID
	}
	return made
}
