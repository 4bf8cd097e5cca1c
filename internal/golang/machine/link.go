package machine

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/compile"
)

// intrinsics is the package through which models call the machine.
const intrinsics = "odds/machine"

// Function returns the code that a call of fn runs. It is compiled when first called.
func (im *Image) Function(fn *ssa.Function) *code.Function {
	if known, ok := im.bySSA[fn]; ok {
		return known
	}
	made := im.NewFunction(fn.String())
	made.SSA, made.Declared, made.Wrapper = fn, fn, isWrapper(fn)
	im.bySSA[fn] = made
	return made
}

func isWrapper(fn *ssa.Function) bool {
	kind, _, _ := strings.Cut(fn.Synthetic, " ")
	return kind == "wrapper" || kind == "bound" || kind == "thunk" || kind == "instantiation" || fn.Name() == "oddsForward"
}

// NewFunction returns a function with a number and no code.
func (im *Image) NewFunction(name string) *code.Function {
	im.grow()
	made := &code.Function{ID: len(im.functions), Name: name}
	im.functions = append(im.functions, made)
	return made
}

// Runtime returns a function of the modelled runtime.
func (im *Image) Runtime(name string) *ssa.Function { return im.pkg(intrinsics).Func(name) }

func (im *Image) pkg(path string) *ssa.Package {
	if known, ok := im.packages[path]; ok {
		return known
	}
	im.grow()
	pkg, err := im.source.Package(path)
	if err != nil {
		panic(&Refusal{Cause: err.Error()})
	}
	im.packages[path] = pkg
	return pkg
}

func origin(fn *ssa.Function) *ssa.Function {
	if generic := fn.Origin(); generic != nil {
		return generic
	}
	return fn
}

// packageOf returns the package whose source declares fn, or nil.
func packageOf(fn *ssa.Function) *types.Package {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if pkg := origin(fn).Pkg; pkg != nil {
		return pkg.Pkg
	}
	return nil
}

// Native names the routine that a call of fn can be replaced with, if there is one.
func (im *Image) Native(fn *ssa.Function) (string, bool) {
	name, ok := im.routineFor(fn)
	return name, ok && !im.isHooked(fn)
}

func (im *Image) routineFor(fn *ssa.Function) (string, bool) {
	pkg := packageOf(fn)
	if _, stubbed := im.source.Stubs[origin(fn)]; stubbed || pkg == nil || im.skips(pkg) {
		return "", false
	}
	name := origin(fn).String()
	if im.skipsWatchedMethod(name) {
		return "", false
	}
	if pkg.Path() == intrinsics && fn.Signature.Recv() == nil {
		name = "machine." + origin(fn).Name()
	}
	_, ok := routineIndex[name]
	return name, ok && (name != intn || !im.mayHaveGlobalSeed())
}

// Discarding returns the variant of fn that a model offers, under the name
// oddsDiscarding_NAME, for calls whose results are unused.
func (im *Image) Discarding(fn *ssa.Function) *ssa.Function {
	if _, stubbed := im.source.Stubs[fn]; stubbed || im.isHooked(fn) || fn.Pkg == nil || fn.Signature.Recv() != nil || !im.source.Standard(fn.Pkg.Pkg) {
		return fn
	}
	if variant := fn.Pkg.Func("oddsDiscarding_" + fn.Name()); variant != nil {
		return variant
	}
	return fn
}

// Routine returns the number of a native routine.
func (im *Image) Routine(name string) int {
	index, ok := routineIndex[name]
	if !ok {
		panic(fmt.Sprintf("no routine is called %q", name))
	}
	return index
}

// Method returns the number of an interface's method.
func (im *Image) Method(method *types.Func) int {
	// The signature is in the key for the stand-ins of skipped packages.
	key := method.Id() + " " + fmt.Sprint(im.types.Of(method.Type()).ID)
	index, ok := im.methodIndex[key]
	if !ok {
		im.grow()
		index = len(im.methods)
		im.methods, im.methodIndex[key] = append(im.methods, method), index
	}
	return index
}

// InitStep reports whether instr opens the initialiser of some variables.
func (im *Image) InitStep(instr ssa.Instruction) ([]*ssa.Global, bool) {
	step, ok := im.source.InitStep(instr)
	if !ok {
		return nil, false
	}
	return im.source.InitVariables(instr.Parent().Pkg, step), true
}

// FusingProcessor returns the target's GOARCH if gc fuses x*y+z there, and otherwise "".
func (im *Image) FusingProcessor() string { return im.source.FusingProcessor() }

// InitExpressions returns the statements of a package's initialiser, by position.
func (im *Image) InitExpressions(pkg *ssa.Package) []ast.Expr { return im.source.InitExpressions(pkg) }

// compile gives fn its code, or refuses.
func (m *Machine) compile(fn *code.Function) {
	im, declared := m.image, fn.SSA
	im.grow()
	if stub, ok := im.source.Stubs[origin(declared)]; ok {
		im.standing = append(im.standing, located(im.source.Where(declared.Pos()), "calls are replaced by the stub "+stub.Text))
		if stub.Replacement != nil {
			m.compileBody(fn, stub.Replacement)
			return
		}
	} else if pkg := packageOf(declared); pkg != nil && im.skips(pkg) {
		im.standing = append(im.standing, "package "+pkg.Path()+" is skipped: its functions do nothing")
		m.check(compile.Native(im, fn, declared.Signature, "skipped"))
		fn.Users = !fn.Wrapper && im.isUserCode(declared)
		return
	}
	m.compileBody(fn, declared)
}

func (m *Machine) compileBody(fn *code.Function, body *ssa.Function) {
	im := m.image
	if name, ok := im.routineFor(body); ok {
		fn.Wrapper = true
		m.check(compile.Native(im, fn, body.Signature, name))
		return
	}
	m.check(im.source.Build(body))
	if body.Blocks != nil {
		fn.SSA = body
		m.check(compile.Function(im, fn))
		fn.Users = !fn.Wrapper && im.isUserCode(body)
		markDraws(fn)
		return
	}
	if target, _ := im.source.Linkname(body); target != nil && target != fn.SSA {
		m.compileBody(fn, target)
		return
	}
	panic(m.missingBody(body))
}

func (m *Machine) check(err error) {
	if err != nil {
		m.refuse(err.Error(), "")
	}
}

// A syntheticKey names a function that is made once for each signature.
type syntheticKey struct {
	kind      string
	signature *code.Type
}

func (m *Machine) synthesize(kind string, sig *code.Type, fill func(compile.Linker, *code.Function, *types.Signature) error) *code.Function {
	im, key := m.image, syntheticKey{kind, sig}
	if known, ok := im.synthetic[key]; ok {
		return known
	}
	fn := im.NewFunction(kind + " of " + sig.String())
	fn.Wrapper = true
	m.check(fill(im, fn, sig.Go.Underlying().(*types.Signature)))
	im.synthetic[key] = fn
	return fn
}

// originName returns the name of fn without its type arguments.
func (im *Image) originName(fn *code.Function) string {
	if len(fn.SSA.TypeArgs()) == 0 || fn.SSA.Signature.Recv() != nil {
		return fn.Name
	}
	name, _, _ := strings.Cut(fn.Name, "[")
	return name
}
