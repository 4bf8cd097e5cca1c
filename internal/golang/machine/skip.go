package machine

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
)

// skips reports whether --skip names pkg: by its path, a path above it, or its name.
func (im *Image) skips(pkg *types.Package) bool {
	return slices.ContainsFunc(im.Options.Skip, func(pattern string) bool { return Skips(pattern, pkg) }) && pkg.Path() != Intrinsics
}

// Skips reports whether the argument of --skip names pkg.
func Skips(pattern string, pkg *types.Package) bool {
	pattern = strings.TrimSuffix(pattern, "/...")
	return pkg.Name() == pattern || strings.HasPrefix(pkg.Path()+"/", pattern+"/")
}

var skipRoutines = Routines{"skipped": skipped}

// skipped stands in for a function of a skipped package. An argument of a
// result's type, such as a context, is handed back.
func skipped(c Call) {
	results := []code.Field{{Type: c.Result.Type}}
	if _, tuple := c.Result.Type.Go.(*types.Tuple); tuple {
		results = c.Result.Type.Fields
	}
	c.SetZero(c.result())
	for _, result := range results {
		register, t := c.result().Part(result.Offset, result.Type.Size), result.Type
		c.fillSkipped(register, t, false)
		for i := len(c.Args) - 1; i >= 0; i-- {
			if c.Args[i].Type == t && (t.Kind == reflect.Interface || t.Kind == reflect.Pointer) && !isError(t) {
				c.Copy(register, c.Arg(i))
			}
		}
	}
}

func isError(t *code.Type) bool { return types.Identical(t.Go, types.Universe.Lookup("error").Type()) }

// fillSkipped turns a zero value into one that can be used without a panic, and
// does nothing. An error that a function returns stays nil.
func (m *Memory) fillSkipped(dst View, t *code.Type, variable bool) {
	switch t.Kind {
	case reflect.Pointer:
		if t.Elem().Kind == reflect.Struct {
			made, _ := m.Allocate(t.Elem(), 1)
			m.SetWords(dst, uint64(made))
		}
	case reflect.Func:
		m.SetWords(dst, m.image.FuncValue(m.image.Synthesize("skipped function", t, compileSkipped)))
	case reflect.Interface:
		if variable || !isError(t) {
			m.SetWords(dst, uint64(m.image.standIn().Descriptor), uint64(zeroBase))
		}
	}
}

func compileSkipped(link compile.Linker, fn *code.Function, sig *types.Signature) error {
	return compile.Native(link, fn, sig, "skipped")
}

// standIn returns the dynamic type that has every method, each doing nothing.
func (im *Image) standIn() *TypeInfo {
	if im.standInType == nil {
		name := types.NewTypeName(token.NoPos, nil, "skipped", nil)
		im.standInType = im.Info(im.types.Of(types.NewNamed(name, types.NewStruct(nil, nil), nil)))
		im.standInType.standIn = true
	}
	return im.standInType
}

func (im *Image) skippedMethod(sig *types.Signature) *code.Function {
	params := slices.Insert(code.TypesOf(sig.Params()), 0, unsafePointer)
	withReceiver := types.NewSignatureType(nil, nil, nil, code.TupleOf(params...), sig.Results(), sig.Variadic())
	return im.Synthesize("skipped function", im.types.Of(withReceiver), compileSkipped)
}
