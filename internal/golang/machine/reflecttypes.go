package machine

import (
	"go/token"
	"go/types"
	"path"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
)

// The routines here make types and functions for package reflect. Its model has
// checked their arguments.
func init() {
	define(map[string]routine{
		"reflect.oddsSliceOf": func(c call) { c.giveType(types.NewSlice(c.described(0).Go)) },
		"reflect.oddsArrayOf": func(c call) { c.giveType(types.NewArray(c.described(0).Go, int64(c.int(1)))) },
		"reflect.oddsMapOf":   func(c call) { c.giveType(types.NewMap(c.described(0).Go, c.described(1).Go)) },
		"reflect.oddsChanOf":  func(c call) { c.giveType(types.NewChan(channelDirections[c.int(1)-1], c.described(0).Go)) },
		"reflect.oddsFuncOf": func(c call) {
			params, variadic := c.describedList(0), c.bool(2)
			if last := len(params) - 1; variadic {
				params[last] = params[last].Underlying()
			}
			c.giveType(signatureOf(params, c.describedList(1), variadic))
		},
		"reflect.oddsStructOf": structOf,

		// A method's code is its number, which is what a function value points to.
		"reflect.resolveTextOff": func(c call) {
			info, prog := c.dynamicType(c.pointer(0)), c.image.source.SSA
			method := c.image.methodsOf(info)[c.int(1)]
			c.giveInt(c.image.Function(prog.MethodValue(prog.MethodSets.MethodSet(info.Go).Lookup(method.Pkg(), method.Name()))).ID)
		},
		"reflect.oddsMethod": func(c call) {
			method := c.image.methodsOf(c.dynamicType(c.pointer(0)))[c.int(1)]
			c.give(c.image.FuncValue(c.method(c.pointer(2), c.image.Method(method))))
		},
		"reflect.oddsCaller": func(c call) {
			sig := c.described(0).Go.Underlying().(*types.Signature)
			params := membersOf(sig.Params())
			if c.bool(1) {
				params = slices.Insert(params, 0, unsafePointer)
			}
			c.give(c.image.FuncValue(c.bridge("caller", params, sig, compile.Caller)))
		},
		"reflect.oddsAdapt": func(c call) {
			sig := c.described(0).Go.Underlying().(*types.Signature)
			adapter := c.bridge("adapter", membersOf(sig.Params()), sig, compile.Adapter)
			closure, _ := c.allocate(c.image.types.Record(intType, unsafePointer), 1)
			c.setWords(c.writable(closure, 2*code.Word), uint64(adapter.ID), c.word(1))
			c.givePointer(closure)
		},
	})
}

func (c call) giveType(t types.Type) { c.givePointer(c.image.descriptorOf(t)) }

// bridge returns a Caller or an Adapter for the parameters, and the results of sig.
func (m *Machine) bridge(kind string, params []types.Type, sig *types.Signature,
	fill func(compile.Linker, *code.Function, *types.Signature) error,
) *code.Function {
	// The table of types may hold an identical signature that has a receiver.
	plain := signatureOf(params, membersOf(sig.Results()), false)
	return m.synthesize(kind, m.image.types.Of(plain), func(link compile.Linker, fn *code.Function, _ *types.Signature) error {
		return fill(link, fn, plain)
	})
}

// describedList returns the types in an argument that is a slice of descriptors.
func (c call) describedList(i int) []types.Type {
	descriptors := c.slice(i)
	list := make([]types.Type, descriptors.len)
	for k := range list {
		list[k] = c.dynamicType(c.loadPointer(descriptors.start.add(k * code.Word))).Go
	}
	return list
}

// structOf is func(types []*rtype, names, tags []string, embedded []bool, pkgPath string) *rtype.
func structOf(c call) {
	nth := func(arg, i int) string {
		return string(c.Machine.text(c.load(c.slice(arg).start.add(2*i*code.Word), 2*code.Word)))
	}
	var fields []*types.Var
	var tags []string
	pkg := c.image.packageKnownAs(c.string(4))
	for i, t := range c.describedList(0) {
		fields = append(fields, types.NewField(token.NoPos, pkg, nth(1, i), t, c.text(3)[i] != 0))
		tags = append(tags, nth(2, i))
	}
	c.giveType(types.NewStruct(fields, tags))
}

func (im *Image) packageKnownAs(name string) *types.Package {
	for _, pkg := range im.source.SSA.AllPackages() {
		if code.PackagePath(pkg.Pkg) == name {
			return pkg.Pkg
		}
	}
	return types.NewPackage(name, path.Base(name))
}
