package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const embedDirective = "//go:embed"

// An EmbeddedFile is a file named by //go:embed.
type EmbeddedFile struct {
	Name string // relative to the package's folder, with slashes
	Data []byte
}

// Embedded reads the files of pkg's //go:embed variables, sorted by name.
func (p *Program) Embedded(pkg *ssa.Package) (map[*ssa.Global][]EmbeddedFile, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	u := p.created[pkg.Pkg]
	embedded := map[*ssa.Global][]EmbeddedFile{}
	for _, file := range u.own {
		// A directive applies to the next variable, even across blank lines.
		pending := slices.DeleteFunc(directives(embedDirective, file), func(comment *ast.Comment) bool {
			directive, _ := ast.ParseDirective(comment.Slash, comment.Text)
			return directive.Name != "embed"
		})
		for _, decl := range genDecls(file, token.VAR) {
			for _, spec := range decl.Specs {
				name := spec.(*ast.ValueSpec).Names[0]
				var own []*ast.Comment
				for len(pending) > 0 && pending[0].Pos() < name.Pos() {
					own, pending = append(own, pending[0]), pending[1:]
				}
				global := pkg.Var(name.Name)
				if len(own) == 0 || global == nil {
					continue
				}
				files, err := readEmbedded(os.DirFS(u.dir), own, global.Object().Type())
				if err != nil {
					return nil, p.loader.sources.report(p.loader.sources.at(own[0].Pos(), err.Error()))
				}
				embedded[global] = files
			}
		}
	}
	return embedded, nil
}

func readEmbedded(dir fs.FS, directives []*ast.Comment, variable types.Type) ([]EmbeddedFile, error) {
	var names []string
	for _, comment := range directives {
		directive, _ := ast.ParseDirective(comment.Slash, comment.Text)
		patterns, err := directive.ParseArgs()
		if err != nil {
			return nil, err
		}
		for _, pattern := range patterns {
			matched, err := matchEmbedded(dir, pattern.Arg)
			if err != nil {
				return nil, fmt.Errorf("pattern %s: %w", pattern.Arg, err)
			}
			names = append(names, matched...)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if _, isFS := variable.Underlying().(*types.Struct); !isFS && len(names) != 1 {
		return nil, fmt.Errorf("invalid go:embed: %d files for type %s", len(names), variable)
	}
	files := make([]EmbeddedFile, len(names))
	for i, name := range names {
		data, err := fs.ReadFile(dir, name)
		if err != nil {
			return nil, err
		}
		files[i] = EmbeddedFile{name, data}
	}
	return files, nil
}

// matchEmbedded returns the files that a pattern stands for, by the rules of
// package embed.
func matchEmbedded(dir fs.FS, pattern string) ([]string, error) {
	pattern, all := strings.CutPrefix(pattern, "all:")
	roots, err := fs.Glob(dir, pattern)
	if err != nil || pattern == "." || !fs.ValidPath(pattern) {
		return nil, errors.New("invalid pattern syntax")
	}
	var names []string
	for _, root := range roots {
		if info, err := fs.Lstat(dir, root); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot embed irregular file %s", root)
		}
		err := fs.WalkDir(dir, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			hidden := name != root && !all && strings.ContainsAny(entry.Name()[:1], "._")
			switch {
			case entry.IsDir() && (hidden || outsideModule(dir, name)):
				return fs.SkipDir
			case entry.Type().IsRegular() && !hidden:
				names = append(names, name)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if len(names) == 0 {
		return nil, errors.New("no matching files found")
	}
	return names, nil
}

// outsideModule reports whether a folder is another module, or belongs to
// version control.
func outsideModule(dir fs.FS, folder string) bool {
	_, err := fs.Stat(dir, path.Join(folder, "go.mod"))
	return err == nil || slices.Contains([]string{".bzr", ".git", ".hg", ".svn"}, path.Base(folder))
}
