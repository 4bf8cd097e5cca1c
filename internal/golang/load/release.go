package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// releases are those of Go whose standard library the models fit, oldest first.
// docs/releases.md says how to add one.
var releases = []string{"go1.26", "go1.27"}

// newestTested is the toolchain that messages advise.
const newestTested = "go1.27.3"

// experiments gives the first release in which a GOEXPERIMENT is on by default,
// for those in which the releases differ.
var experiments = map[string]string{"jsonv2": "go1.27", "sizespecializedmalloc": "go1.27"}

var releaseNumber = regexp.MustCompile(`go\d+(\.\d+)*`)

// release returns the toolchain's release, such as go1.26.
func (t *toolchain) release() string { return version.Lang(releaseNumber.FindString(t.GOVERSION)) }

// ReleaseBefore reports whether the target's toolchain is older than a release, such as go1.27.
func (p *Program) ReleaseBefore(release string) bool {
	return version.Compare(p.loader.toolchain.release(), release) < 0
}

// releaseNames spells the releases for a message, as in "Go 1.26 or 1.27".
func releaseNames() string {
	return "Go " + strings.ReplaceAll(strings.Join(releases, " or "), "go", "")
}

// checkRelease says what to do if the toolchain's release is not one of ours.
func (t *toolchain) checkRelease() error {
	if slices.Contains(releases, t.release()) {
		return nil
	}
	const firstToSwitch = "go1.21" // older go commands ignore GOTOOLCHAIN
	advice := "set GOTOOLCHAIN=" + newestTested
	switch file, needed := t.needed(); {
	case version.Compare(version.Lang(needed), version.Lang(newestTested)) > 0:
		advice = fmt.Sprintf("%s needs %s, so install a newer odds", file, needed)
	case version.Compare(t.release(), firstToSwitch) < 0:
		advice = "install one of those (https://go.dev/dl)"
	case version.Compare(needed, newestTested) > 0:
		advice = "set GOTOOLCHAIN=" + needed
	}
	return fmt.Errorf("the go command is %s, but this odds reads only %s; %s", t.GOVERSION, releaseNames(), advice)
}

// needed returns the go line of the workspace or the module, and its file. The go
// command accepts no older toolchain. It is empty if there is none to be read.
func (t *toolchain) needed() (file, goVersion string) {
	file = t.GOMOD
	if t.inWorkspace() {
		file = t.GOWORK
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", ""
	}
	// This skips unknown directives: a newer release's, and those of go.work.
	parsed, err := modfile.ParseLax(file, text, nil)
	if err != nil || parsed.Go == nil {
		return "", ""
	}
	return file, "go" + parsed.Go.Version
}

// releaseTags returns the build tags from go1.1 to the toolchain's release.
func (t *toolchain) releaseTags() []string {
	var tags []string
	for minor := 1; ; minor++ {
		tag := "go1." + strconv.Itoa(minor)
		if version.Compare(tag, t.release()) > 0 {
			return tags
		}
		tags = append(tags, tag)
	}
}

// toolTags returns the build tags of the processor and of the experiments. Those
// of go/build are for the release that built odds, which may be another.
func (t *toolchain) toolTags() []string {
	const prefix = "goexperiment."
	tags := slices.Clone(build.Default.ToolTags)
	set := func(name string, on bool) {
		tags = slices.DeleteFunc(tags, func(tag string) bool { return tag == prefix+name })
		if on {
			tags = append(tags, prefix+name)
		}
	}
	for name, since := range experiments {
		set(name, version.Compare(t.release(), since) >= 0)
	}
	for word := range strings.SplitSeq(t.GOEXPERIMENT, ",") {
		switch name, off := strings.CutPrefix(word, "no"); word {
		case "":
		case "none":
			tags = slices.DeleteFunc(tags, func(tag string) bool { return strings.HasPrefix(tag, prefix) })
		default:
			set(name, !off)
		}
	}
	return tags
}

// The parser and the type checker are those of the Go that built odds. What follows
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
	for _, fn := range funcDecls(u.own...) {
		inBody := func(problem types.Error) bool { return fn.Body != nil && within(problem.Pos, fn.Body) }
		if slices.ContainsFunc(problems, inBody) {
			problems = slices.DeleteFunc(problems, inBody)
			u.missing[fn], fn.Body = l.toolchain.tooNew(), nil
		}
	}
	return problems
}

// removeUnbuildable takes away the bodies of generic functions that hold a method
// expression such as List[T].Map[U]. go/ssa loses the method's own type parameters
// when it substitutes into the receiver, and would give up on the whole package.
func (l *loader) removeUnbuildable(u *unit) {
	var found []ast.Expr
	for expr, selection := range u.info.Selections {
		if selection.Kind() == types.MethodExpr && selection.Obj().(*types.Func).Signature().TypeParams().Len() > 0 && !isFixedReceiver(selection.Recv()) {
			found = append(found, expr)
		}
	}
	slices.SortFunc(found, func(a, b ast.Expr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for _, expr := range found {
		for _, fn := range funcDecls(u.own...) {
			if fn.Body != nil && within(expr.Pos(), fn.Body) && isGeneric(u.info.Defs[fn.Name].(*types.Func)) {
				cause := "odds cannot read this expression of a generic method inside generic code; call the method on a value"
				u.missing[fn], fn.Body = l.sources.format(l.sources.at(expr.Pos(), cause)), nil
			}
		}
	}
}

// isFixedReceiver reports whether substituting type arguments leaves t alone.
func isFixedReceiver(t types.Type) bool {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeArgs().Len() == 0 && named.Obj().Parent() == named.Obj().Pkg().Scope()
}
