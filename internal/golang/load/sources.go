package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxDiagnostics is where the Go compiler stops, too.
const maxDiagnostics = 10

// sources knows the files that were read, and what to call them in messages.
type sources struct {
	fset      *token.FileSet
	workDir   string
	libraries sync.Map // folder to import path, for GOROOT and the module cache
}

// shorten returns the name by which a user knows a file.
func (s *sources) shorten(filename string) string {
	if !filepath.IsAbs(filename) {
		return filename
	}
	if path, ok := s.libraries.Load(filepath.Dir(filename)); ok {
		return fmt.Sprintf("%s/%s", path, filepath.Base(filename))
	}
	relative, err := filepath.Rel(s.workDir, filename)
	if err != nil || len(relative) > len(filename) {
		return filename
	}
	return filepath.ToSlash(relative)
}

// A diagnostic is one compile error. Its position may be unknown.
type diagnostic struct {
	position token.Position
	message  string
}

func (s *sources) at(pos token.Pos, message string) diagnostic {
	return diagnostic{s.fset.Position(pos), message}
}

// syntaxDiagnostics converts an error from reading or parsing a file.
func syntaxDiagnostics(err error) []diagnostic {
	var list scanner.ErrorList
	if !errors.As(err, &list) {
		return []diagnostic{{message: err.Error()}}
	}
	list.RemoveMultiples()
	var diagnostics []diagnostic
	for _, e := range list {
		diagnostics = append(diagnostics, diagnostic{e.Pos, "syntax error: " + e.Msg})
	}
	return diagnostics
}

func (s *sources) format(d diagnostic) string {
	if !d.position.IsValid() {
		return d.message
	}
	name := s.shorten(d.position.Filename)
	if filepath.IsAbs(d.position.Filename) && filepath.Base(name) == name {
		name = "./" + name
	}
	d.position.Filename = name
	return d.position.String() + ": " + d.message
}

// report joins diagnostics as the Go compiler prints them. It returns nil if
// there are none.
func (s *sources) report(diagnostics ...diagnostic) error {
	if len(diagnostics) == 0 {
		return nil
	}
	slices.SortStableFunc(diagnostics, func(a, b diagnostic) int {
		return cmp.Or(
			cmp.Compare(a.position.Filename, b.position.Filename),
			cmp.Compare(a.position.Line, b.position.Line),
			cmp.Compare(a.position.Column, b.position.Column))
	})
	var lines []string
	for _, d := range slices.Compact(diagnostics) {
		if len(lines) == maxDiagnostics {
			lines = append(lines, "too many errors")
			break
		}
		lines = append(lines, s.format(d))
	}
	return compileError(strings.Join(lines, "\n"))
}

// A compileError is what the parser or the type checker objects to.
type compileError string

func (e compileError) Error() string { return string(e) }
