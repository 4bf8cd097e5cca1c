package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"
)

// A Constant is an untyped Go constant from the command line.
type Constant struct {
	Name  string
	Value constant.Value
}

// A Binding is the value that a synthetic variable must have before a run.
type Binding struct {
	Global *ssa.Global // of a boolean, numeric or string type, with no initialiser
	Value  constant.Value
}

// ErrReload says that new constants change more than values: an array's
// length, say, or the type of an expression.
var ErrReload = errors.New("the program must be loaded again for these constants")

var untyped = map[constant.Kind]types.Type{
	constant.Bool:   types.Typ[types.UntypedBool],
	constant.String: types.Typ[types.UntypedString],
	constant.Int:    types.Typ[types.UntypedInt],
	constant.Float:  types.Typ[types.UntypedFloat],
}

func (l *loader) setConstants(constants []Constant) error {
	for i, c := range constants {
		switch {
		case !token.IsIdentifier(c.Name) || c.Name == "_":
			return fmt.Errorf("%q cannot be the name of a constant", c.Name)
		case c.Value == nil || untyped[c.Value.Kind()] == nil:
			return fmt.Errorf("constant %s must be a boolean, a real number or a string", c.Name)
		case slices.ContainsFunc(constants[:i], func(earlier Constant) bool { return earlier.Name == c.Name }):
			return fmt.Errorf("constant %s is given twice", c.Name)
		}
	}
	l.constants = constants
	return nil
}

// Bind returns the values of the variables that stand for expressions over the
// constants. The first run needs it too, with Config.Constants. The code is
// type-checked afresh, so it fails just where Go would.
func (p *Program) Bind(constants []Constant) ([]Binding, error) {
	l := p.loader
	if err := l.setConstants(constants); err != nil {
		return nil, err
	}
	r, err := l.parseRequest(p.config)
	if err != nil {
		return nil, err
	}
	bound, err := l.bind(context.Background(), r, p.homes...)
	if err != nil {
		return nil, err
	}
	var bindings []Binding
	shape := bound.visitSites(func(_ *function, _ *astutil.Cursor, _ types.Type, value constant.Value) {
		bindings = append(bindings, Binding{Value: value})
	})
	if !slices.Equal(shape, p.shape) {
		return nil, ErrReload
	}
	for i := range bindings {
		bindings[i].Global = p.lifted[i]
	}
	return bindings, nil
}

// liftConstants puts a new package-level variable in the place of each
// expression that Bind can change.
func (p *Program) liftConstants(b *binding) (variables []*types.Var) {
	p.shape = b.visitSites(func(f *function, cursor *astutil.Cursor, t types.Type, _ constant.Value) {
		variable := f.scope.home.declareVariable("const$"+strconv.Itoa(len(variables)+1), t)
		use := identAt(cursor.Node().Pos(), variable.Name())
		f.info.Uses[use], f.info.Types[use] = variable, types.TypeAndValue{Type: t}
		cursor.Replace(use)
		variables = append(variables, variable)
	})
	return variables
}

// A siteFunc is told of a maximal constant expression that mentions a Constant,
// and for which a variable of type t can stand.
type siteFunc func(f *function, cursor *astutil.Cursor, t types.Type, value constant.Value)

// visitSites visits the sites, and returns the types and values of everything else.
func (b *binding) visitSites(visit siteFunc) []string {
	shape := b.entry.visitSites(visit)
	for _, stub := range b.stubs {
		shape = append(shape, stub.replacement.visitSites(visit)...)
	}
	for _, spec := range b.specs {
		shape = append(shape, fmt.Sprint(spec.TypeArguments))
		if spec.test != nil {
			shape = append(shape, spec.test.visitSites(visit)...)
		} else if spec.Type != nil {
			shape = append(shape, spec.Type.String())
		}
	}
	return shape
}

func (f *function) visitSites(visit siteFunc) (shape []string) {
	astutil.Apply(f.literal, func(cursor *astutil.Cursor) bool {
		if decl, ok := cursor.Node().(*ast.GenDecl); ok && decl.Tok == token.CONST {
			return false // its values show where they are used
		}
		expr, _ := cursor.Node().(ast.Expr)
		tv, ok := f.info.Types[expr]
		switch {
		case !ok:
			return true
		case tv.Value == nil:
			shape = append(shape, types.TypeString(tv.Type, nil))
			return true
		}
		if t, value := variableFor(cursor, tv); t != nil && f.mentionsConstant(expr) {
			shape = append(shape, "variable "+t.String())
			visit(f, cursor, t, value)
		} else {
			shape = append(shape, tv.Type.String()+" "+tv.Value.ExactString())
		}
		return false
	}, nil)
	return shape
}

func (f *function) mentionsConstant(expr ast.Expr) bool {
	for node := range ast.Preorder(expr) {
		if id, ok := node.(*ast.Ident); ok {
			if c, ok := f.info.Uses[id].(*types.Const); ok && c.Parent() == f.scope.names {
				return true
			}
		}
	}
	return false
}

// variableFor returns the type and value of a variable that can replace a
// constant expression. The type is nil where Go needs a constant.
func variableFor(cursor *astutil.Cursor, tv types.TypeAndValue) (types.Type, constant.Value) {
	basic, ok := tv.Type.Underlying().(*types.Basic)
	switch {
	case !ok || cursor.Name() == "Len" || cursor.Name() == "Key":
		return nil, nil
	case basic.Kind() == types.UntypedBool:
		return types.Typ[types.Bool], tv.Value
	case basic.Info()&types.IsUntyped != 0 && isShiftCount(cursor):
		return types.Typ[types.Uint], constant.ToInt(tv.Value)
	case basic.Info()&(types.IsUntyped|types.IsComplex) != 0:
		return nil, nil
	case basic.Info()&types.IsInteger != 0:
		return tv.Type, constant.ToInt(tv.Value)
	}
	return tv.Type, tv.Value
}

func isShiftCount(cursor *astutil.Cursor) bool {
	shift, ok := cursor.Parent().(*ast.BinaryExpr)
	return ok && cursor.Name() == "Y" && (shift.Op == token.SHL || shift.Op == token.SHR)
}
