package load

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
