package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A listing is what the go command knows of a package.
type listing struct {
	path, name, dir string
	files           []string
	ignored         []string          // files that the build leaves out
	imports         map[string]string // as written, to the path listed: they differ under GOROOT's vendor
	goVersion       string
	standard        bool
	problems        []diagnostic
}

// alwaysListed are the packages that a machine may ask for later.
var alwaysListed = []string{"fmt", "runtime"}

// list records the packages that the patterns match, and their imports, and
// returns those matched.
func (l *loader) list(ctx context.Context, patterns ...string) ([]*listing, error) {
	found, err := l.toolchain.listCached(ctx, l.cache, patterns)
	if err != nil {
		return nil, err
	}
	for _, pkg := range found.Packages {
		if l.listed[pkg.Path] == nil {
			l.listed[pkg.Path] = l.newListing(pkg)
		}
	}
	var matched []*listing
	for _, path := range found.Matched {
		matched = append(matched, l.listed[path])
	}
	return matched, nil
}

// listMissing makes sure that each import path has a listing.
func (l *loader) listMissing(ctx context.Context, paths []string) error {
	var missing []string
	for _, path := range paths {
		if l.listed[path] == nil && plainImportPath(path) && !slices.Contains(missing, path) {
			missing = append(missing, path)
		}
	}
	if len(missing) > 0 {
		if _, err := l.list(ctx, missing...); err != nil {
			return err
		}
	}
	for _, path := range paths {
		if l.listed[path] == nil {
			l.listed[path] = &listing{path: path, problems: []diagnostic{{message: fmt.Sprintf("cannot import %q", path)}}}
		}
	}
	return nil
}

// plainImportPath reports whether go list takes path for just one package.
func plainImportPath(path string) bool {
	return path != "" && !strings.ContainsAny(path[:1], "./-") && !strings.ContainsAny(path, "=@") &&
		!strings.Contains(path, "...") && !slices.Contains([]string{"all", "cmd", "std", "tool", "work"}, path)
}

func (l *loader) newListing(pkg goPackage) *listing {
	listed := &listing{
		path: pkg.Path, name: pkg.Name, dir: pkg.Dir,
		files: pkg.Files, ignored: pkg.Ignored, imports: pkg.Imports,
		goVersion: cmp.Or(pkg.GoVersion, l.toolchain.release()),
		standard:  l.toolchain.isStandard(pkg),
	}
	for _, problem := range pkg.Errors {
		listed.problems = append(listed.problems, diagnostic{l.listedPosition(problem.Pos), problem.Msg})
	}
	if l.toolchain.isInstalled(pkg) {
		l.sources.libraries.Store(pkg.Dir, pkg.Path)
	}
	return listed
}

var positionText = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

func (l *loader) listedPosition(text string) token.Position {
	parts := positionText.FindStringSubmatch(text)
	if parts == nil {
		return token.Position{}
	}
	position := token.Position{Filename: parts[1]}
	position.Line, _ = strconv.Atoi(parts[2])
	position.Column, _ = strconv.Atoi(parts[3]) // 0, for unknown, if absent
	if !filepath.IsAbs(position.Filename) {
		position.Filename = filepath.Join(l.toolchain.dir, position.Filename)
	}
	return position
}

// resolve returns the path under which an import of this package is listed.
func (p *listing) resolve(written string) string { return cmp.Or(p.imports[written], written) }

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
