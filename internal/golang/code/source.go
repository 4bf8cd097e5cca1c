package code

import (
	"cmp"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Origin returns the generic function of which fn is an instance, or else fn.
func Origin(fn *ssa.Function) *ssa.Function { return cmp.Or(fn.Origin(), fn) }

// Outermost returns the function that holds a literal, or else fn.
func Outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// Declaration returns the function whose source holds that of fn.
func Declaration(fn *ssa.Function) *ssa.Function { return Origin(Outermost(fn)) }

// PackageOf returns the package whose source declares fn, or nil.
func PackageOf(fn *ssa.Function) *types.Package {
	if pkg := Declaration(fn).Pkg; pkg != nil {
		return pkg.Pkg
	}
	return nil
}

// Instructions yields those of fn, block by block.
func Instructions(fn *ssa.Function) iter.Seq[ssa.Instruction] {
	return func(yield func(ssa.Instruction) bool) {
		for _, block := range fn.Blocks {
			if slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool { return !yield(instr) }) {
				return
			}
		}
	}
}

// TypesOf returns the types of a tuple's members.
func TypesOf(tuple *types.Tuple) (members []types.Type) {
	for member := range tuple.Variables() {
		members = append(members, member.Type())
	}
	return members
}

// TupleOf undoes TypesOf.
func TupleOf(members ...types.Type) *types.Tuple {
	vars := make([]*types.Var, len(members))
	for i, member := range members {
		vars[i] = types.NewParam(token.NoPos, nil, "", types.Default(member))
	}
	return types.NewTuple(vars...)
}

// Parameters lists the receiver, if any, and the parameters.
func Parameters(sig *types.Signature) []*types.Var {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return slices.Insert(params, 0, sig.Recv())
	}
	return params
}
