package load

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value) // the parser has checked the literal
	return path
}

// funcName returns F for a function and T.M for a method.
func funcName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if receiver, ok := node.(*ast.Ident); ok {
			return receiver.Name + "." + decl.Name.Name
		}
	}
	return "." + decl.Name.Name
}

func funcDecls(files ...*ast.File) (funcs []*ast.FuncDecl) {
	for _, file := range files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				funcs = append(funcs, fn)
			}
		}
	}
	return funcs
}

// declaredBytes returns the length of the files' declarations. One that is very long is mostly text or comments, and counts for less.
func declaredBytes(files []*ast.File) (bytes int) {
	const longest = 1 << 16
	for _, file := range files {
		for _, decl := range file.Decls {
			bytes += min(max(0, int(decl.End()-decl.Pos())), longest)
		}
	}
	return bytes
}

// directives returns the comments that begin with a prefix, such as //go:embed.
func directives(prefix string, files ...*ast.File) (found []*ast.Comment) {
	for _, file := range files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if strings.HasPrefix(comment.Text, prefix) {
					found = append(found, comment)
				}
			}
		}
	}
	return found
}

// withoutPointer returns what t points to, or else t.
func withoutPointer(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// genDecls returns the top-level declarations that start with a keyword.
func genDecls(file *ast.File, keywords ...token.Token) []*ast.GenDecl {
	var decls []*ast.GenDecl
	for _, decl := range file.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && slices.Contains(keywords, gen.Tok) {
			decls = append(decls, gen)
		}
	}
	return decls
}

// declaredNames returns the files' top-level names, with methods as T.M.
func declaredNames(files ...*ast.File) (names []string) {
	for _, fn := range funcDecls(files...) {
		if fn.Name.Name != "_" {
			names = append(names, funcName(fn))
		}
	}
	for _, file := range files {
		for _, decl := range genDecls(file, token.CONST, token.TYPE, token.VAR) {
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						names = append(names, name.Name)
					}
				}
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}

// removeDeclarations takes the named declarations out of a file.
func removeDeclarations(file *ast.File, names map[string]bool) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && names[funcName(fn)]
	})
	for _, decl := range genDecls(file, token.CONST, token.TYPE, token.VAR) {
		decl.Specs = slices.DeleteFunc(decl.Specs, func(spec ast.Spec) bool {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				return names[spec.Name.Name]
			case *ast.ValueSpec:
				removeValues(spec, decl.Tok, names)
				return len(spec.Names) == 0
			}
			return false
		})
	}
	removeEmptyGroups(file)
}

// removeEmptyGroups keeps go/ast from looking for the end of a group's last spec.
func removeEmptyGroups(file *ast.File) {
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		group, ok := decl.(*ast.GenDecl)
		return ok && len(group.Specs) == 0
	})
}

func removeValues(spec *ast.ValueSpec, keyword token.Token, names map[string]bool) {
	if keyword == token.VAR && !slices.ContainsFunc(spec.Names, func(name *ast.Ident) bool { return !names[name.Name] }) {
		spec.Names = nil
		return
	}
	for i := len(spec.Names) - 1; i >= 0; i-- {
		switch {
		case !names[spec.Names[i].Name]:
		case keyword == token.VAR && len(spec.Values) == len(spec.Names):
			spec.Names = slices.Delete(spec.Names, i, i+1)
			spec.Values = slices.Delete(spec.Values, i, i+1)
		default:
			spec.Names[i].Name = "_" // holds the place, for iota or in a tuple
		}
	}
}

// qualified maps each x that occurs as x.name to those names.
func qualified(nodes ...ast.Node) map[string][]string {
	selected := map[string][]string{}
	for _, root := range nodes {
		ast.Inspect(root, func(node ast.Node) bool {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if x, ok := selector.X.(*ast.Ident); ok {
					selected[x.Name] = append(selected[x.Name], selector.Sel.Name)
				}
			}
			return true
		})
	}
	return selected
}

func identAt(pos token.Pos, name string) *ast.Ident { return &ast.Ident{NamePos: pos, Name: name} }

func within(pos token.Pos, node ast.Node) bool { return node.Pos() <= pos && pos <= node.End() }

// declareVariable adds a package-level variable that has no source.
func (u *unit) declareVariable(name string, t types.Type) *types.Var {
	id, variable := ast.NewIdent(name), types.NewVar(token.NoPos, u.types, name, t)
	u.info.Defs[id] = variable
	u.synthetic.Decls = append(u.synthetic.Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{id}}}})
	return variable
}
