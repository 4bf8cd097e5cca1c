package machine

import (
	"go/token"
	"go/types"
	"reflect"
	"strings"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
)

// skips reports whether --skip names pkg: by its path, a path above it, or its name.
func (im *Image) skips(pkg *types.Package) bool {
	for _, pattern := range im.options.Skip {
		if Skips(pattern, pkg) && pkg.Path() != intrinsics {
			return true
		}
	}
	return false
}

// Skips reports whether the argument of --skip names pkg.
func Skips(pattern string, pkg *types.Package) bool {
	pattern = strings.TrimSuffix(pattern, "/...")
	return pkg.Name() == pattern || strings.HasPrefix(pkg.Path()+"/", pattern+"/")
}

func init() { define(map[string]routine{"skipped": skipped}) }

// skipped stands in for a function of a skipped package. An argument of a
// result's type, such as a context, is handed back.
func skipped(c call) {
	results := []code.Field{{Type: c.Result.Type}}
	if _, tuple := c.Result.Type.Go.(*types.Tuple); tuple {
		results = c.Result.Type.Fields
	}
	c.setZero(c.result())
	for _, result := range results {
		register, t := c.result().part(result.Offset, result.Type.Size), result.Type
		c.fillSkipped(register, t, false)
		for i := len(c.Args) - 1; i >= 0; i-- {
			if c.Args[i].Type == t && (t.Kind == reflect.Interface || t.Kind == reflect.Pointer) && !isError(t) {
				c.copy(register, c.arg(i))
			}
		}
	}
}

func isError(t *code.Type) bool { return types.Identical(t.Go, types.Universe.Lookup("error").Type()) }

// fillSkipped turns a zero value into one that can be used without a panic, and
// does nothing. An error that a function returns stays nil.
func (m *Machine) fillSkipped(dst view, t *code.Type, variable bool) {
	switch t.Kind {
	case reflect.Pointer:
		if t.Elem().Kind == reflect.Struct {
			made, _ := m.allocate(t.Elem(), 1)
			m.setWords(dst, uint64(made))
		}
	case reflect.Func:
		m.setWords(dst, m.image.FuncValue(m.synthesize("skipped function", t, compileSkipped)))
	case reflect.Interface:
		if variable || !isError(t) {
			m.setWords(dst, uint64(m.image.standIn().descriptor), uint64(zeroBase))
		}
	}
}

func compileSkipped(link compile.Linker, fn *code.Function, sig *types.Signature) error {
	return compile.Native(link, fn, sig, "skipped")
}

// standIn returns the dynamic type that has every method, each doing nothing.
func (im *Image) standIn() *typeInfo {
	if im.standInType == nil {
		name := types.NewTypeName(token.NoPos, nil, "skipped", nil)
		im.standInType = im.info(im.types.Of(types.NewNamed(name, types.NewStruct(nil, nil), nil)))
		im.standInType.standIn = true
	}
	return im.standInType
}

func (m *Machine) skippedMethod(sig *types.Signature) *code.Function {
	params := []*types.Var{types.NewParam(token.NoPos, nil, "", unsafePointer)}
	for param := range sig.Params().Variables() {
		params = append(params, param)
	}
	withReceiver := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
	return m.synthesize("skipped function", m.image.types.Of(withReceiver), compileSkipped)
}
