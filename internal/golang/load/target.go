package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// looseFilesPath is the go command's name for a package given as files.
const looseFilesPath = "command-line-arguments"

// findTarget sets up the toolchain for the target's module and lists the target.
func (l *loader) findTarget(ctx context.Context, target string, tags []string) (*listing, error) {
	path := filepath.Clean(target)
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.sources.workDir, path)
	}
	info, err := os.Stat(path)
	dir, file, pattern := path, "", "."
	switch {
	case err == nil && info.IsDir():
	case err == nil && filepath.Ext(path) == ".go":
		dir, file = filepath.Dir(path), path
	case namesPath(target) && err == nil:
		return nil, fmt.Errorf("%s is not a folder or a .go file", target)
	case namesPath(target) && errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder", target)
	case namesPath(target):
		return nil, err
	default:
		dir, pattern = l.sources.workDir, "pattern="+target
	}
	if l.toolchain, err = findToolchain(ctx, dir, tags); err != nil {
		return nil, err
	}
	l.sizes = types.SizesFor("gc", l.toolchain.GOARCH)

	if file != "" && !isTestFile(file) {
		if files, whole := l.companions(file); !whole || !l.toolchain.inModule() {
			return l.listFiles(ctx, dir, files)
		}
	} else if pattern == "." && !l.toolchain.inModule() {
		files, err := l.toolchain.goFiles(dir, false)
		if err != nil {
			return nil, err
		}
		return l.listFiles(ctx, dir, files)
	}
	return l.listPattern(ctx, cmp.Or(target, "."), pattern)
}

// namesPath reports whether target can only mean something on disk. An import
// path may end in .go too, but then it starts with a host name.
func namesPath(target string) bool {
	first, _, nested := strings.Cut(target, "/")
	hosted := nested && strings.Contains(first, ".")
	return !strings.Contains(target, "...") &&
		(filepath.IsAbs(target) || build.IsLocalImport(target) || filepath.Ext(target) == ".go" && !hosted)
}

func (l *loader) listPattern(ctx context.Context, target, pattern string) (*listing, error) {
	matched, err := l.list(ctx, append([]string{pattern}, alwaysListed...)...)
	if err != nil {
		return nil, err
	}
	matched = slices.DeleteFunc(matched, func(p *listing) bool {
		asked := p.path == target || pattern == "." && p.dir == l.toolchain.dir
		return slices.Contains(alwaysListed, p.path) && !asked
	})
	switch len(matched) {
	case 0:
		return nil, fmt.Errorf("%s matches no package", target)
	case 1:
		return matched[0], nil
	}
	return nil, fmt.Errorf("%s matches %d packages, such as %s and %s; name one", target, len(matched), matched[0].path, matched[1].path)
}

// listFiles makes a package of files that the go command does not see as one.
func (l *loader) listFiles(ctx context.Context, dir string, files []string) (*listing, error) {
	if len(files) == 0 {
		return nil, fmt.Errorf("no Go files in %s", dir)
	}
	// Like go run FILE, this takes the toolchain's language version, even inside a module.
	listed := &listing{path: looseFilesPath, dir: dir, goVersion: l.toolchain.release()}
	for _, name := range files {
		if len(files) == 1 || l.toolchain.selects(name, false) {
			listed.files = append(listed.files, name)
		} else {
			listed.ignored = append(listed.ignored, name)
		}
	}
	l.listed[listed.path] = listed
	paths := slices.Clone(alwaysListed)
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			continue // the full parse reports it
		}
		for _, spec := range file.Imports {
			if path := importPath(spec); path != "C" {
				paths = append(paths, path)
			}
		}
	}
	return listed, l.listMissing(ctx, paths)
}

// companions returns the files that form a package with the given one, and
// whether that is the folder's package. A file stands alone if the build
// leaves it out, or if the folder is a collection of separate programs.
func (l *loader) companions(file string) (files []string, whole bool) {
	alone := []string{file}
	siblings, err := l.toolchain.goFiles(filepath.Dir(file), false)
	if err != nil || !slices.Contains(siblings, file) {
		return alone, false
	}
	fset := token.NewFileSet()
	own, err := parser.ParseFile(fset, file, nil, parser.PackageClauseOnly)
	if err != nil {
		return alone, false
	}
	declared := map[string]bool{}
	for _, sibling := range siblings {
		syntax, err := parser.ParseFile(fset, sibling, nil, parser.SkipObjectResolution)
		if syntax == nil || syntax.Name.Name != own.Name.Name {
			continue
		}
		if err != nil && !l.toolchain.inModule() {
			return alone, false
		}
		files = append(files, sibling)
		if !l.toolchain.selects(sibling, false) {
			continue // a file for cgo may declare the same names as its fallback
		}
		for _, name := range declaredNames(syntax) {
			if declared[name] && name != "init" && (name == "main" || !l.toolchain.inModule()) {
				return alone, false
			}
			declared[name] = true
		}
	}
	return files, len(files) == len(siblings)
}
