package load

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// stepVariable is stored to before each initialiser, and after the last.
const stepVariable = "init$step"

// An initStep is one initialiser of package-level variables.
type initStep struct {
	variables []*types.Var
	run       *types.Initializer
}

func (u *unit) planInitSteps() {
	for _, initialiser := range u.info.InitOrder {
		modelled := slices.ContainsFunc(u.modelFiles, func(file *ast.File) bool { return within(initialiser.Rhs.Pos(), file) })
		if modelled || !u.declarationsOnly {
			u.steps = append(u.steps, initStep{initialiser.Lhs, initialiser})
		}
	}
}

// markInitSteps writes the steps, with their markers, where go/ssa reads them.
func (u *unit) markInitSteps() {
	intType := types.Typ[types.Int]
	name, marker := ast.NewIdent(stepVariable), types.NewVar(token.NoPos, u.types, stepVariable, intType)
	u.info.Defs[name] = marker
	u.synthetic.Decls = append(u.synthetic.Decls,
		&ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{name}}}})
	u.info.InitOrder = nil
	for i := range len(u.steps) + 1 {
		number := &ast.BasicLit{Kind: token.INT, Value: strconv.Itoa(i)}
		u.info.Types[number] = types.TypeAndValue{Type: intType, Value: constant.MakeInt64(int64(i))}
		u.info.InitOrder = append(u.info.InitOrder, &types.Initializer{Lhs: []*types.Var{marker}, Rhs: number})
		if i < len(u.steps) {
			u.info.InitOrder = append(u.info.InitOrder, u.steps[i].run)
		}
	}
}

// missingInitialiser returns an initialiser that calls a bodiless function, so
// that the step is refused like any other that cannot run.
func (u *unit) missingInitialiser(original *types.Initializer, cause string) *types.Initializer {
	pos, boolType := original.Rhs.Pos(), types.Typ[types.Bool]
	name := "init$" + original.Lhs[0].Name() + "$" + strconv.Itoa(len(u.synthetic.Decls))
	signature := types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(types.NewParam(pos, u.types, "", boolType)), false)
	object := types.NewFunc(pos, u.types, name, signature)
	decl := &ast.FuncDecl{Name: identAt(pos, name), Type: &ast.FuncType{Func: pos, Params: &ast.FieldList{}}}
	u.info.Defs[decl.Name] = object
	u.synthetic.Decls = append(u.synthetic.Decls, decl)
	u.missing[decl] = cause

	callee := identAt(pos, name)
	call := &ast.CallExpr{Fun: callee, Lparen: pos, Rparen: pos}
	u.info.Uses[callee] = object
	u.info.Types[callee] = types.TypeAndValue{Type: signature}
	u.info.Types[call] = types.TypeAndValue{Type: boolType}
	return &types.Initializer{Lhs: []*types.Var{types.NewVar(pos, u.types, "_", boolType)}, Rhs: call}
}

// InitStep recognises the markers in a package's init. Marker i comes before
// variable initialiser i, and the last comes before the calls of init functions.
func (p *Program) InitStep(instr ssa.Instruction) (step int, ok bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	store, ok := instr.(*ssa.Store)
	if !ok {
		return 0, false
	}
	if global, ok := store.Addr.(*ssa.Global); !ok || global.Name() != stepVariable {
		return 0, false
	}
	return int(store.Val.(*ssa.Const).Int64()), true
}

// InitVariables returns the variables that a step of pkg's init sets.
func (p *Program) InitVariables(pkg *ssa.Package, step int) []*ssa.Global {
	p.mu.RLock()
	defer p.mu.RUnlock()
	steps := p.created[pkg.Pkg].steps
	if step < 0 || step >= len(steps) {
		return nil
	}
	var globals []*ssa.Global
	for _, variable := range steps[step].variables {
		if variable.Name() != "_" {
			globals = append(globals, pkg.Var(variable.Name()))
		}
	}
	return globals
}

// InitExpressions returns, by position, the expressions that gc evaluates each as a
// statement when it initialises the variables of pkg. The standard library depends
// on no order within those, so it has none.
func (p *Program) InitExpressions(pkg *ssa.Package) (found []ast.Expr) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	u := p.created[pkg.Pkg]
	if u.standard {
		return nil
	}
	for _, step := range u.steps {
		found = u.appendElements(found, step.run.Rhs)
	}
	slices.SortFunc(found, func(a, b ast.Expr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return found
}

// appendElements takes a literal apart, as gc does to lay out what it can in the binary.
func (u *unit) appendElements(list []ast.Expr, expr ast.Expr) []ast.Expr {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.BasicLit:
		return list
	case *ast.KeyValueExpr:
		return u.appendElements(list, expr.Value)
	case *ast.UnaryExpr:
		if _, literal := ast.Unparen(expr.X).(*ast.CompositeLit); literal {
			return u.appendElements(list, expr.X)
		}
	case *ast.CompositeLit:
		if _, isMap := u.info.TypeOf(expr).Underlying().(*types.Map); !isMap {
			for _, element := range expr.Elts {
				list = u.appendElements(list, element)
			}
			return list
		}
	}
	return append(list, expr)
}
