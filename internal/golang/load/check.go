package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// checkAll type-checks, in parallel, units that are in the order of closure.
func (l *loader) checkAll(ctx context.Context, units []*unit) error {
	if err := l.errorsOf(units); err != nil {
		return err
	}
	if err := findCycle(units); err != nil {
		return err
	}
	for _, u := range units {
		if u.checked == nil {
			u.checked = make(chan struct{})
			go l.checkAfterImports(ctx, u)
		}
	}
	for _, u := range units {
		<-u.checked
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return l.errorsOf(units)
}

func (l *loader) errorsOf(units []*unit) error {
	var all []diagnostic
	for _, u := range units {
		all = append(all, u.errors...)
	}
	return l.sources.report(all...)
}

// findCycle looks for a cycle that the go command has not seen, because a
// model, a test or a cgo file closes it.
func findCycle(units []*unit) error {
	before := map[*unit]bool{}
	for _, u := range units {
		for _, dep := range u.imported() {
			if !before[dep] {
				return fmt.Errorf("import cycle not allowed: %s imports %s, which depends on it", u.path, dep.path)
			}
		}
		before[u] = true
	}
	return nil
}

func (l *loader) checkAfterImports(ctx context.Context, u *unit) {
	defer close(u.checked)
	for _, dep := range u.deps {
		<-dep.checked
		if dep.types == nil {
			return
		}
		u.cgo = u.cgo || dep.cgo || dep.path == "runtime/cgo"
	}
	l.cpus <- struct{}{}
	defer func() { <-l.cpus }()
	defer func() {
		if cause := recover(); cause != nil {
			u.types, u.errors = nil, []diagnostic{{message: fmt.Sprintf("cannot type-check package %s: %v", u.path, cause)}}
		}
	}()
	if ctx.Err() == nil {
		l.check(u)
	}
}

func newInfo() *types.Info { return newInfoFor(0) }

// newInfoFor has room for what some bytes of source usually hold, since growing the maps would take a sixth of checking.
func newInfoFor(bytes int) *types.Info {
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, bytes/10),
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         make(map[*ast.Ident]types.Object, bytes/64),
		Uses:         make(map[*ast.Ident]types.Object, bytes/20),
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// check sets either u.types or u.errors.
func (l *loader) check(u *unit) {
	if u.path == "unsafe" {
		u.types = types.Unsafe
		return
	}
	name := u.name
	if len(u.own) > 0 {
		name = u.own[0].Name.Name
	}
	pkg := types.NewPackage(u.path, name)
	u.deferred = u.deferrable()
	restore := u.hideDeferred()
	u.info = newInfoFor(declaredBytes(u.syntax()))
	problems := l.checkFiles(u, pkg, u.syntax(), u.info)
	restore()
	u.missing = map[*ast.FuncDecl]string{}
	problems = l.removeTooNew(u, problems)
	u.errors = l.diagnostics(u, problems)
	if len(u.errors) > 0 {
		return
	}
	u.types = pkg
	u.synthetic = &ast.File{Name: ast.NewIdent(name)}
	u.info.FileVersions[u.synthetic] = checkable(l.toolchain.release())
	u.planInitSteps()
	if u.cgo {
		l.removeUncheckable(u, problems)
	}
	if !u.standard {
		u.refuseLinkedVariables()
		l.removeUnbuildable(u)
	}
}

// checkFiles adds files to a package, and returns the errors that count.
func (l *loader) checkFiles(u *unit, pkg *types.Package, files []*ast.File, info *types.Info) (problems []types.Error) {
	config := types.Config{
		GoVersion:   checkable(u.goVersion),
		Sizes:       l.sizes,
		Importer:    u,
		FakeImportC: u.cgo,
		Error: func(err error) {
			var problem types.Error
			if errors.As(err, &problem) && !u.excuses(problem) {
				problems = append(problems, problem)
			}
		},
	}
	_ = types.NewChecker(&config, l.sources.fset, pkg, info).Files(files) // config.Error has seen every error
	return problems
}

// Import implements types.Importer.
func (u *unit) Import(path string) (*types.Package, error) {
	if dep := u.deps[path]; dep != nil {
		return dep.types, nil
	}
	return nil, errors.New("no module provides it")
}

// excuses reports whether an error is only the trace of what a model or an excerpt removed, or
// of a body that is checked apart.
func (u *unit) excuses(problem types.Error) bool {
	if len(u.modelFiles)+len(u.deferred) == 0 && u.runs == nil || !problem.Soft {
		return false
	}
	unusedImport := strings.Contains(problem.Msg, " imported ") && strings.HasSuffix(problem.Msg, "and not used")
	return unusedImport || strings.HasSuffix(problem.Msg, "missing function body")
}

// diagnostics returns the type errors that keep u from loading.
func (l *loader) diagnostics(u *unit, problems []types.Error) []diagnostic {
	var found []diagnostic
	fatal := false
	for _, problem := range problems {
		d := l.sources.at(problem.Pos, problem.Msg)
		if detail, continues := strings.CutPrefix(problem.Msg, "\t"); continues {
			if fatal {
				d.message = detail
				found[len(found)-1].message += "\n\t" + l.sources.format(d)
			}
			continue
		}
		fatal = !u.cgo || u.inModel(problem.Pos) || !cgoMayExplain(problem)
		if fatal {
			found = append(found, d)
		}
	}
	return found
}

// deferrable returns the functions whose bodies need no checking until their
// package is built, which for most standard packages is never.
//
// A package with generic code or local types has none, since machines read what
// is known of those without the Program's lock. Nor is any function deferred
// that a variable's initialiser may call, as the order of initialisers depends on it.
func (u *unit) deferrable() map[*ast.FuncDecl]bool {
	if !u.standard || u.isTarget || u.cgo || u.declarationsOnly || slices.ContainsFunc(u.syntax(), hasGenericsOrLocalTypes) {
		return nil
	}
	deferred, byName := map[*ast.FuncDecl]bool{}, map[string][]*ast.FuncDecl{}
	for _, fn := range funcDecls(u.syntax()...) {
		if fn.Body == nil {
			continue
		}
		byName[fn.Name.Name] = append(byName[fn.Name.Name], fn)
		if funcName(fn) != "init" && !u.inModel(fn.Pos()) {
			deferred[fn] = true
		}
	}
	var follow func(node ast.Node) bool
	follow = func(node ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			named := byName[id.Name]
			delete(byName, id.Name)
			for _, fn := range named {
				delete(deferred, fn)
				ast.Inspect(fn.Body, follow)
			}
		}
		return true
	}
	for _, file := range u.syntax() {
		for _, decl := range genDecls(file, token.VAR) {
			ast.Inspect(decl, follow)
		}
	}
	return deferred
}

func hasGenericsOrLocalTypes(file *ast.File) (found bool) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncType:
			found = found || node.TypeParams != nil
		case *ast.TypeSpec:
			found = found || node.TypeParams != nil
		case *ast.DeclStmt:
			found = found || node.Decl.(*ast.GenDecl).Tok == token.TYPE
		}
		return !found
	})
	return found
}

// hideDeferred takes the deferred bodies away until the result is called.
func (u *unit) hideDeferred() (restore func()) {
	bodies := map[*ast.FuncDecl]*ast.BlockStmt{}
	for fn := range u.deferred {
		bodies[fn], fn.Body = fn.Body, nil
	}
	return func() {
		for fn, body := range bodies {
			fn.Body = body
		}
	}
}

// checkDeferred checks the deferred bodies. go/types lets files be added to a
// package, so each function is declared again there, with the name _.
func (l *loader) checkDeferred(u *unit) error {
	if len(u.deferred) == 0 {
		return nil
	}
	var files []*ast.File
	for _, file := range u.own {
		twin := *file
		twin.Decls = nil
		for _, decl := range file.Decls {
			switch decl := decl.(type) {
			case *ast.GenDecl:
				if decl.Tok == token.IMPORT {
					twin.Decls = append(twin.Decls, decl)
				}
			case *ast.FuncDecl:
				if u.deferred[decl] {
					twin.Decls = append(twin.Decls, &ast.FuncDecl{Recv: decl.Recv, Name: identAt(decl.Name.Pos(), "_"), Type: decl.Type, Body: decl.Body})
				}
			}
		}
		files = append(files, &twin)
	}
	info := *u.info // the same maps, but the order of initialisers must stay
	info.InitOrder = nil
	problems := l.removeTooNew(u, l.checkFiles(u, u.types, files, &info))
	if err := l.sources.report(l.diagnostics(u, problems)...); err != nil {
		return fmt.Errorf("cannot type-check package %s: %w", u.path, err)
	}
	for fn := range u.deferred {
		if u.ssa != nil && fn.Body != nil {
			normalise(fn.Body, u.info)
		}
	}
	u.deferred = nil
	return nil
}
