package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/label"
)

// A Spec is a label or a reward, resolved in the program.
type Spec struct {
	label.Spec
	Function *ssa.Function // for In, Call and Return; for generics, the origin
	Test     *ssa.Function // evaluates the expression; nil for an event that has none
	Inputs   []Input       // what Test's parameters stand for
	Numeric  bool          // Test returns a number, not a bool
	Type     types.Type    // for Panic; nil means any
	// TypeArguments, if there are any, pick one instance of Function.
	TypeArguments []types.Type
}

// A Source is where a spec's expression gets a value from.
type Source uint8

// The sources.
const (
	Result    Source = iota // of the call for While, and of the function for Return
	Parameter               // for Call
	Local                   // for In; parameters and named results are locals too
)

// An Input is a name that a spec's expression mentions.
type Input struct {
	Source Source
	Index  int          // of the result; or of the parameter, counting a receiver
	Locals []*types.Var // all of that name in the function and its literals
}

// A specRequest is a spec with its Go code parsed.
type specRequest struct {
	label.Spec
	function      string   // with (*T).M written T.M
	expr          ast.Expr // may be nil
	typeArguments []ast.Expr
}

func (l *loader) parseSpec(spec label.Spec) (*specRequest, error) {
	r := &specRequest{Spec: spec, function: receiverPunctuation.ReplaceAllString(spec.Function, "")}
	var err error
	if r.typeArguments, err = l.parseTypeArguments(spec.Function); err != nil {
		return nil, err
	}
	text := spec.Expr
	if text == "" && spec.Kind == label.In {
		text = "0 == 0" // not true, which a package may redefine
	}
	if text != "" {
		if r.expr, err = parser.ParseExprFrom(l.sources.fset, "EXPR", text, parser.SkipObjectResolution); err != nil {
			return nil, l.sources.report(syntaxDiagnostics(err)[0])
		}
	}
	return r, nil
}

// A boundSpec is a spec that has been type-checked.
type boundSpec struct {
	Spec
	function  *types.Func
	signature *types.Signature // of the function, or of its instance
	test      *function
}

// An offer is a name that a spec's expression may mention.
type offer struct {
	Input
	variable *types.Var
	unusable error
}

func (l *loader) bindSpec(ctx context.Context, b *binding, home *unit, r *specRequest) (err error) {
	bound, loaded := &boundSpec{Spec: Spec{Spec: r.Spec}}, closure(b.roots...)
	if r.Kind != label.While && r.Kind != label.Panic {
		if bound.function, err = findFunc(r.function, home, loaded); err != nil {
			return err
		}
		if err := l.checkDeferred(unitOf(bound.function.Pkg(), loaded)); err != nil {
			return err
		}
		if err := l.instantiate(ctx, b, home, bound, r.typeArguments); err != nil {
			return err
		}
	}
	if r.expr != nil {
		offers := b.offers(bound, home, loaded)
		var variables []*types.Var
		for _, o := range offers {
			variables = append(variables, o.variable)
		}
		s, err := l.newScope(ctx, home, variables, r.expr)
		if err != nil {
			return err
		}
		if err := bound.check(s, "spec$"+strconv.Itoa(len(b.specs)+1), r.expr, offers); err != nil {
			return err
		}
		b.roots = append(b.roots, s.imports...)
	}
	b.specs = append(b.specs, bound)
	return nil
}

// offers lists the names that a spec adds to the call's scope. Of two that are
// alike, the first counts.
func (b *binding) offers(spec *boundSpec, home *unit, loaded []*unit) []offer {
	var offers []offer
	add := func(name string, t types.Type, input Input, unusable error) {
		if unusable == nil && isParameterised(t) {
			unusable = genericError(name, t)
		}
		if name != "" && name != "_" {
			offers = append(offers, offer{input, types.NewVar(token.NoPos, home.types, name, t), unusable})
		}
	}
	var results []types.Type
	switch spec.Kind {
	case label.While:
		results = b.results
	case label.In:
		for _, group := range unitOf(spec.function.Pkg(), loaded).locals(spec.function) {
			add(group[0].Name(), group[0].Type(), Input{Source: Local, Locals: group}, checkOneType(spec.function, group))
		}
	case label.Call:
		for i, param := range code.Parameters(spec.signature) {
			add(param.Name(), param.Type(), Input{Source: Parameter, Index: i}, nil)
		}
	case label.Return:
		for result := range spec.signature.Results().Variables() {
			add(result.Name(), result.Type(), Input{Source: Result, Index: len(results)}, nil)
			results = append(results, result.Type())
		}
	case label.Panic:
	}
	for i, t := range results {
		if len(results) == 1 {
			add("result", t, Input{Source: Result}, nil)
		}
		add("result"+strconv.Itoa(i), t, Input{Source: Result, Index: i}, nil)
	}
	return offers
}

// check makes a function of expr, whose parameters are the offers it takes up.
func (b *boundSpec) check(s *scope, name string, expr ast.Expr, offers []offer) (err error) {
	info, pos := newInfo(), expr.Pos()
	problem := s.check(expr, info)
	used := map[types.Object]bool{}
	for _, object := range info.Uses {
		used[object] = true
	}
	var params []*ast.Field
	for _, o := range offers {
		if !used[o.variable] {
			continue
		}
		if o.unusable != nil {
			return o.unusable
		}
		b.Inputs = append(b.Inputs, o.Input)
		params = append(params, &ast.Field{Names: []*ast.Ident{identAt(pos, o.variable.Name())}, Type: s.alias(o.variable.Type(), pos)})
	}
	if problem != nil {
		return problem
	}
	if b.Kind == label.Panic {
		return b.setType(info.Types[expr])
	}
	result, err := b.resultType(info.Types[expr])
	if err != nil {
		return err
	}
	converted := &ast.CallExpr{Fun: s.alias(result, pos), Lparen: pos, Args: []ast.Expr{expr}, Rparen: pos}
	b.test, err = s.function(name, pos, params, []*ast.Field{{Type: s.alias(result, pos)}},
		&ast.ReturnStmt{Return: pos, Results: []ast.Expr{converted}})
	return err
}

func (b *boundSpec) setType(tv types.TypeAndValue) error {
	if !tv.IsType() {
		return fmt.Errorf("%s is not a type", b.Expr)
	}
	if named, ok := types.Unalias(tv.Type).(*types.Named); ok && named.TypeParams().Len() > named.TypeArgs().Len() {
		return fmt.Errorf("%s is generic; give its type arguments", b.Expr)
	}
	b.Type = tv.Type
	return nil
}

func (b *boundSpec) resultType(tv types.TypeAndValue) (types.Type, error) {
	if !tv.IsValue() {
		return nil, errors.New("the expression has no value")
	}
	switch t := tv.Type.Underlying().(type) {
	case *types.Basic:
		if t.Info()&types.IsBoolean != 0 {
			return types.Typ[types.Bool], nil
		}
		b.Numeric = t.Info()&(types.IsInteger|types.IsFloat) != 0 && !b.Event()
		if b.Numeric {
			return types.Default(tv.Type), nil
		}
	case *types.Signature:
		if b.Kind == label.While {
			return nil, fmt.Errorf("%s is a function; to mark its calls, write 'call %[1]s'", b.Expr)
		}
	}
	return nil, fmt.Errorf("%s is of type %s, not a condition", b.Expr, typeName(tv.Type))
}

func (b *boundSpec) link(program *ssa.Program) Spec {
	spec := b.Spec
	if b.function != nil {
		spec.Function = program.FuncValue(b.function)
	}
	if b.Kind == label.In {
		program.Package(b.function.Pkg()).SetDebugMode(true)
	}
	if b.test != nil {
		spec.Test = program.FuncValue(b.test.object)
	}
	return spec
}

var bracketed = regexp.MustCompile(`\[.*\]`)

// parseTypeArguments returns what is in the brackets of F[int] or (*T[K, V]).M.
func (l *loader) parseTypeArguments(function string) ([]ast.Expr, error) {
	brackets := bracketed.FindString(function)
	if brackets == "" {
		return nil, nil
	}
	expr, err := parser.ParseExprFrom(l.sources.fset, "FUNC", "F"+brackets, parser.SkipObjectResolution)
	if err != nil {
		return nil, l.sources.report(syntaxDiagnostics(err)[0])
	}
	switch expr := expr.(type) {
	case *ast.IndexExpr:
		return []ast.Expr{expr.Index}, nil
	case *ast.IndexListExpr:
		return expr.Indices, nil
	}
	return nil, fmt.Errorf("%s is not a list of types", brackets)
}

// namesAllInstances reports whether arguments only repeat the names of the type parameters.
func namesAllInstances(signature *types.Signature, arguments []ast.Expr) bool {
	parameters := cmp.Or(signature.RecvTypeParams(), signature.TypeParams())
	for i, argument := range arguments {
		id, ok := argument.(*ast.Ident)
		if !ok || i >= parameters.Len() || id.Name != "_" && id.Name != parameters.At(i).Obj().Name() {
			return false
		}
	}
	return true
}

// instantiate narrows a spec to one instance of its function, if the arguments name one.
func (l *loader) instantiate(ctx context.Context, b *binding, home *unit, spec *boundSpec, arguments []ast.Expr) error {
	spec.signature = spec.function.Signature()
	if len(arguments) == 0 {
		return nil
	}
	if spec.signature.Recv() != nil && spec.signature.TypeParams().Len() > 0 {
		return errors.New("a label covers every instance of a generic method, so leave out the type arguments")
	}
	generic, parameters := types.Type(spec.signature), spec.signature.TypeParams()
	if receiver := spec.signature.Recv(); receiver != nil {
		generic, parameters = withoutPointer(receiver.Type()), spec.signature.RecvTypeParams()
	}
	if len(arguments) != parameters.Len() {
		return fmt.Errorf("%s takes %d type arguments, not %d", spec.function.Name(), parameters.Len(), len(arguments))
	}
	if namesAllInstances(spec.signature, arguments) {
		return nil
	}
	if spec.Kind == label.In {
		return errors.New("'in' covers every instance of a generic function, so leave out the type arguments")
	}
	for _, argument := range arguments {
		s, err := l.newScope(ctx, home, nil, argument)
		if err != nil {
			return err
		}
		info := newInfo()
		if err := s.check(argument, info); err != nil {
			return err
		}
		if tv := info.Types[argument]; !tv.IsType() {
			return fmt.Errorf("%s is not a type", types.ExprString(argument))
		}
		spec.TypeArguments, b.roots = append(spec.TypeArguments, info.TypeOf(argument)), append(b.roots, s.imports...)
	}
	if named, ok := types.Unalias(generic).(*types.Named); ok {
		generic = named.Origin()
	}
	instance, err := types.Instantiate(nil, generic, spec.TypeArguments, true)
	if err != nil {
		return err
	}
	if spec.signature.Recv() != nil {
		method, _, _ := types.LookupFieldOrMethod(instance, true, spec.function.Pkg(), spec.function.Name())
		instance = method.Type()
	}
	spec.signature = instance.(*types.Signature)
	return nil
}

const choicePath = "github.com/odds/odds/choice"

// SourceNames returns the constant names that the program passes to choice.Label
// and choice.Cost, sorted, and whether it may pass others.
func (p *Program) SourceNames() (labels, costs []string, open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	choice := p.SSA.ImportedPackage(choicePath)
	if choice == nil {
		return nil, nil, false
	}
	labelFunc, costFunc := choice.Pkg.Scope().Lookup("Label"), choice.Pkg.Scope().Lookup("Cost")
	if labelFunc == nil || costFunc == nil {
		return nil, nil, false
	}
	names := map[types.Object]map[string]bool{labelFunc: {}, costFunc: {}}
	unexplained := 0 // uses that are not calls with a constant name
	for _, u := range p.linked {
		if u.standard && !slices.Contains(p.homes, u) {
			continue
		}
		for _, file := range append(u.syntax(), u.synthetic) {
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.Ident:
					if names[u.info.Uses[node]] != nil {
						unexplained++
					}
				case *ast.CallExpr:
					if set := names[u.info.Uses[calleeName(node)]]; set != nil {
						if name := u.info.Types[node.Args[0]].Value; name != nil {
							set[constant.StringVal(name)] = true
							unexplained--
						}
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names[labelFunc])), slices.Sorted(maps.Keys(names[costFunc])), unexplained > 0
}

// calleeName returns the f of f(...) or x.f(...), or nil.
func calleeName(call *ast.CallExpr) *ast.Ident {
	callee := ast.Unparen(call.Fun)
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := callee.(*ast.Ident)
	return name
}
