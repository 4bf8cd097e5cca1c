package load

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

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
	for _, file := range u.syntax() {
		for _, fn := range funcDecls(file) {
			if fn.Body == nil {
				continue
			}
			byName[fn.Name.Name] = append(byName[fn.Name.Name], fn)
			if funcName(fn) != "init" && slices.Contains(u.own, file) {
				deferred[fn] = true
			}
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
