package load

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"slices"
)

// The parser and the type checker are those of the Go that built odds. This file
// lets them read a newer release, as far as that keeps to the language they know.
// What goes beyond it is a compile error in the user's code. In the standard
// library, the function concerned is left out.

// ownRelease is the release that built odds, such as go1.26.
var ownRelease = build.Default.ReleaseTags[len(build.Default.ReleaseTags)-1]

// checkable caps a language version, since go/types rejects any that it does not know.
func checkable(goVersion string) string {
	if version.Compare(version.Lang(goVersion), ownRelease) > 0 {
		return ownRelease
	}
	return goVersion
}

func (t *toolchain) isNewer() bool { return version.Compare(t.release(), ownRelease) > 0 }

// tooNew returns a clause that says how to get an odds that knows the toolchain's language.
func (t *toolchain) tooNew() string {
	return fmt.Sprintf("this odds was built with %s, and cannot read what %s adds to the language; "+
		"install it again with GOTOOLCHAIN=%s", ownRelease, t.release(), releaseNumber.FindString(t.GOVERSION))
}

// explain adds that advice to compile errors that it might cure.
func (t *toolchain) explain(err error) error {
	if !t.isNewer() || !errors.As(err, new(compileError)) {
		return err
	}
	return fmt.Errorf("%w\nif go build accepts this code: %s", err, t.tooNew())
}

// parseWithoutGenericMethods parses a file, and leaves out the methods that the
// parser rejects for their type parameters.
func parseWithoutGenericMethods(fset *token.FileSet, name string, text []byte) (*ast.File, error) {
	file, err := parseIn(parser.AllErrors, fset, name, text)
	var problems scanner.ErrorList
	if !errors.As(err, &problems) {
		return file, err
	}
	for _, problem := range problems {
		if problem.Msg != "method must have no type parameters" {
			return nil, err
		}
		pos := file.FileStart + token.Pos(problem.Pos.Offset)
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool { return within(pos, decl) })
	}
	return file, nil
}

// removeTooNew takes away the bodies with type errors in a newer standard library,
// and returns the errors that lie elsewhere.
func (l *loader) removeTooNew(u *unit, problems []types.Error) []types.Error {
	if !u.standard || !l.toolchain.isNewer() {
		return problems
	}
	for _, file := range u.own {
		for _, fn := range funcDecls(file) {
			inBody := func(problem types.Error) bool { return fn.Body != nil && within(problem.Pos, fn.Body) }
			if slices.ContainsFunc(problems, inBody) {
				problems = slices.DeleteFunc(problems, inBody)
				u.missing[fn], fn.Body = l.toolchain.tooNew(), nil
			}
		}
	}
	return problems
}
