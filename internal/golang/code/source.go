package code

import (
	"cmp"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// Origin returns the generic function of which fn is an instance, or else fn.
func Origin(fn *ssa.Function) *ssa.Function { return cmp.Or(fn.Origin(), fn) }

// Declaration returns the function whose source holds that of fn.
func Declaration(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return Origin(fn)
}

// PackageOf returns the package whose source declares fn, or nil.
func PackageOf(fn *ssa.Function) *types.Package {
	if pkg := Declaration(fn).Pkg; pkg != nil {
		return pkg.Pkg
	}
	return nil
}
