package load

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

// A stubRequest is a parsed FUNC=EXPR.
type stubRequest struct {
	text   string
	name   string // FUNC, with (*T).M written T.M
	pos    token.Pos
	values []ast.Expr

	typeArguments []ast.Expr
}

// receiverPunctuation is what (*T[K]).M has beyond T.M.
var receiverPunctuation = regexp.MustCompile(`[(*)\s]|\[.*\]`)

func (l *loader) parseStub(text string) (*stubRequest, error) {
	function, values, ok := strings.Cut(text, "=")
	name := receiverPunctuation.ReplaceAllString(function, "")
	if !ok || name == "" {
		return nil, errors.New("expected FUNC=EXPR, as in 'fetch=nil, io.EOF'")
	}
	typeArguments, err := l.parseTypeArguments(function)
	if err != nil {
		return nil, err
	}
	// Go has no syntax for a bare list, so parse it as arguments.
	expr, err := parser.ParseExprFrom(l.sources.fset, "STUB", "_(/*line :1:1*/"+values+")", parser.SkipObjectResolution)
	if err != nil {
		return nil, l.sources.report(syntaxDiagnostics(err)[0])
	}
	if list, ok := expr.(*ast.CallExpr); ok && !list.Ellipsis.IsValid() {
		if _, ok := list.Fun.(*ast.Ident); ok {
			return &stubRequest{text: text, name: name, pos: list.Rparen, values: list.Args, typeArguments: typeArguments}, nil
		}
	}
	return nil, errors.New("EXPR must be one or more expressions, separated by commas")
}

// A boundStub is a stub that has been type-checked.
type boundStub struct {
	text        string
	original    *types.Func
	owner       *unit // declares the original
	replacement *function
}

func (l *loader) bindStub(ctx context.Context, b *binding, home *unit, r *stubRequest) error {
	var syntax []ast.Node
	for _, value := range r.values {
		syntax = append(syntax, value)
	}
	s, err := l.newScope(ctx, home, nil, syntax...)
	if err != nil {
		return err
	}
	loaded := closure(b.roots...)
	original, err := findFunc(r.name, home, loaded)
	if err != nil {
		return err
	}
	if !namesAllInstances(original.Signature(), r.typeArguments) {
		return errors.New("a stub replaces every instance of a generic function, so leave out the type arguments")
	}
	for _, earlier := range b.stubs {
		if earlier.original == original {
			return fmt.Errorf("%s already has the stub '%s'", r.name, earlier.text)
		}
	}
	replacement, err := s.replacement("stub$"+strconv.Itoa(len(b.stubs)+1), original.Signature(), r)
	if err != nil {
		return err
	}
	owner := unitOf(original.Pkg(), loaded)
	b.stubs = append(b.stubs, &boundStub{r.text, original, owner, replacement})
	b.roots = append(b.roots, s.imports...)
	return nil
}

// replacement makes the function that stands in for one of the given signature.
func (s *scope) replacement(name string, signature *types.Signature, r *stubRequest) (*function, error) {
	params, results := s.spell(signature, r.pos)
	finish := func(values ...ast.Expr) (*function, error) {
		if len(results) == 0 && len(values) == 1 {
			return s.function(name, r.pos, params, nil, &ast.ExprStmt{X: values[0]})
		}
		return s.function(name, r.pos, params, results, &ast.ReturnStmt{Return: r.pos, Results: values})
	}
	if len(r.values) != 1 {
		return finish(r.values...)
	}
	// EXPR may be a function to call: with the receiver, or without.
	forms := [][]*ast.Field{params}
	if signature.Recv() != nil {
		forms = append(forms, params[1:])
	}
	for _, passed := range forms {
		call := &ast.CallExpr{Fun: r.values[0], Lparen: r.pos, Rparen: r.pos}
		for _, param := range passed {
			call.Args = append(call.Args, identAt(r.pos, param.Names[0].Name))
		}
		if signature.Variadic() {
			call.Ellipsis = r.pos
		}
		f, err := finish(call)
		if err == nil && f.info.Types[call.Fun].IsValue() && sameResults(f.info.TypeOf(call), signature.Results()) {
			return f, nil
		}
	}
	return finish(r.values...)
}

// sameResults reports whether a call of type got gives exactly these results.
func sameResults(got types.Type, want *types.Tuple) bool {
	if want.Len() == 1 {
		return types.Identical(got, want.At(0).Type())
	}
	return types.Identical(got, want)
}

// spell writes a signature as syntax, with the receiver as first parameter. Its
// types may have no name in this scope, so each gets an alias.
func (s *scope) spell(signature *types.Signature, pos token.Pos) (params, results []*ast.Field) {
	alias := func(t types.Type) ast.Expr { return s.alias(t, pos) }
	for _, list := range []*types.TypeParamList{signature.RecvTypeParams(), signature.TypeParams()} {
		for param := range list.TypeParams() {
			s.names.Insert(param.Obj())
		}
	}
	variables := code.Parameters(signature)
	for i, variable := range variables {
		name := variable.Name()
		if name == "" || name == "_" {
			name = "param$" + strconv.Itoa(i)
		}
		field := &ast.Field{Names: []*ast.Ident{identAt(pos, name)}}
		if signature.Variadic() && i == len(variables)-1 {
			field.Type = &ast.Ellipsis{Ellipsis: pos, Elt: alias(variable.Type().(*types.Slice).Elem())}
		} else {
			field.Type = alias(variable.Type())
		}
		params = append(params, field)
	}
	for result := range signature.Results().Variables() {
		results = append(results, &ast.Field{Type: alias(result.Type())})
	}
	return params, results
}

func isGeneric(fn *types.Func) bool {
	return fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
}

// install declares the replacement. For a generic function it swaps the body
// instead, since go/ssa makes only the instances that the program names.
func (b *boundStub) install() {
	if !isGeneric(b.original) {
		b.replacement.declare()
		return
	}
	b.replacement.copyInfo(b.owner.info)
	literal := b.replacement.literal
	for _, decl := range funcDecls(b.owner.syntax()...) {
		if b.owner.info.Defs[decl.Name] != b.original {
			continue
		}
		params := literal.Type.Params.List
		if decl.Recv != nil {
			decl.Recv.List, params = params[:1], params[1:]
		}
		decl.Type.Params.List, decl.Type.Results, decl.Body = params, literal.Type.Results, literal.Body
	}
}
