package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"regexp"

	"github.com/odds/odds/label"
)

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
		generic, parameters = receiver.Type(), spec.signature.RecvTypeParams()
		if pointer, ok := generic.(*types.Pointer); ok {
			generic = pointer.Elem()
		}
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
