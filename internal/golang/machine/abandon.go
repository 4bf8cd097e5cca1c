package machine

import (
	"cmp"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/effects"
)

// abandonInitialiser gives up the step of a package's initialiser that led to a
// refusal, if one did, and goes on with the next. The variables that the step
// might have changed, or changed something through, are refused from then on.
func (m *Machine) abandonInitialiser(cause *Refusal) bool {
	depth := slices.IndexFunc(m.frames, func(f Frame) bool { return f.Fn.Init != nil })
	if depth < 0 {
		return false
	}
	f := &m.frames[depth]
	initialisers, pkg := f.Fn.Init, f.Fn.SSA.Pkg
	index := int(initialisers.StepOf[f.PC])
	if index < 0 {
		return false
	}
	m.image.Grow()
	if !m.writesImage {
		m.image.assume(m.image.Source.Where(stepPos(initialisers.Steps[index], f.Pos())),
			"an initialiser of package "+pkg.Pkg.Name()+" is skipped ("+cause.summary()+")")
	}
	abandonment{m}.forgetEffects(initialisers.Steps[index], pkg, cause)
	m.frames, f.PC = m.frames[:depth+1], int(initialisers.End)
	if index+1 < len(initialisers.Steps) {
		f.PC = int(initialisers.Steps[index+1].Start)
	}
	m.resetWatchdog()
	m.meter.Steps()
	return true
}

func stepPos(step code.InitStep, fallback token.Pos) token.Pos {
	if len(step.Variables) > 0 {
		return step.Variables[0].Pos()
	}
	if call, ok := step.Instrs[0].(*ssa.Call); ok && call.Call.StaticCallee() != nil {
		return call.Call.StaticCallee().Pos()
	}
	return fallback
}

// initialisedSteps numbers the step that the initialisers have come to, in their order.
func (m *Memory) initialisedSteps() int {
	if m.writesImage || len(m.frames) < 2 || m.frames[1].Fn.Init == nil {
		return afterInitialisers
	}
	f := &m.frames[1]
	return slices.Index(m.image.initOrder, f.Fn.SSA.Pkg)<<32 + int(f.Fn.Init.StepOf[f.PC])
}

const afterInitialisers = math.MaxInt

// isForgotten reports whether a static object has no value. After a draw in an initialiser,
// one branch may have forgotten it at a step that another has still to come to.
func (m *Memory) isForgotten(id uint32) bool {
	s := m.image.static(id)
	return s.unknown != nil && (s.unknownFrom == afterInitialisers || m.initialisedSteps() > s.unknownFrom)
}

// forget makes every later use of a variable a refusal.
func (m *Machine) forget(global *ssa.Global, cause *Refusal) {
	id := Pointer(m.image.Global(global)).ID()
	if id == zeroBase.ID() {
		return
	}
	if s := m.image.static(id); s.unknown == nil && !strings.Contains(global.Name(), "$") {
		s.unknown, s.unknownFrom = cause, m.initialisedSteps()
	} else {
		s.unknownFrom = min(s.unknownFrom, m.initialisedSteps())
	}
	for _, machine := range append(m.image.spare, m) {
		*machine.entry(id), machine.moved = object{}, true
		machine.dirty = slices.DeleteFunc(machine.dirty, func(other uint32) bool { return other == id })
	}
}

func (im *Image) isStandardVariable(variable *ssa.Global) bool {
	return im.Source.Standard(variable.Pkg.Pkg)
}

// A loss is what a later initialiser might have come by through a forgotten variable.
type loss struct {
	code      []ssa.Instruction // of the step that was abandoned
	variables []*ssa.Global     // those that the step names, or that share an object with what was forgotten
	functions []*ssa.Function
	types     []types.Type
}

// An abandonment works out what is lost with one step of an initialiser.
type abandonment struct{ *Machine }

// forgetEffects forgets the variables that a step of pkg's initialiser might assign,
// and those that lead to an object that it might write to.
func (m abandonment) forgetEffects(step code.InitStep, pkg *ssa.Package, cause *Refusal) {
	analysis := effects.New(m.image.Source.SSA, initialiserSource{m.image, pkg.Pkg})
	reached := m.followStep(step, analysis)
	forgotten := slices.Concat(step.Variables, slices.DeleteFunc(slices.Clone(analysis.Variables), func(variable *ssa.Global) bool {
		return !m.mayChange(analysis, variable, pkg)
	}))
	var written []uint32
	for _, ref := range reached.references {
		if !m.mayWriteThrough(analysis, ref) {
			continue
		}
		if variable := m.image.VariableAt(ref.to); variable != nil {
			forgotten = append(forgotten, variable)
		} else {
			written = append(written, ref.to)
		}
	}
	owners := owners{m: &m.Memory}
	for _, variable := range owners.of(written) {
		if variable.Pkg == pkg || !m.image.isStandardVariable(variable) || slices.Contains(analysis.Variables, variable) {
			forgotten = append(forgotten, variable) // the library's others are caches
		}
	}
	if m.writesImage {
		forgotten = slices.DeleteFunc(forgotten, func(variable *ssa.Global) bool { return variable.Pkg != pkg })
	}

	held := newObjectGraph(&m.Memory)
	for _, variable := range forgotten {
		held.addVariable(variable)
	}
	lost := &loss{
		code:      step.Instrs,
		variables: slices.Concat(analysis.Variables, slices.DeleteFunc(owners.of(held.mutableObjects()), m.image.isStandardVariable)),
		functions: slices.Concat(analysis.Functions, held.functions),
		types:     slices.Concat(analysis.Types, held.types),
	}
	for _, variable := range forgotten {
		m.forget(variable, cause)
		if s := m.image.static(Pointer(m.image.Global(variable)).ID()); s.unknown != nil && !slices.Contains(s.losses, lost) {
			s.losses = append(s.losses, lost)
		}
	}
}

// followStep gives the analysis a step's code, and in turn the functions and types in
// the objects that the code might reach. It returns those objects.
func (m abandonment) followStep(step code.InitStep, analysis *effects.Analysis) *objectGraph {
	reached, recalled := newObjectGraph(&m.Memory), map[*loss]bool{}
	analysis.AddCode(step.Instrs)
	m.eachPointer(m.image, m.UserDepth()+1, reached.addLocal)
	var variables, functions, dynamic int
	for variables < len(analysis.Variables) || functions < len(reached.functions) || dynamic < len(reached.types) {
		for ; variables < len(analysis.Variables); variables++ {
			variable := analysis.Variables[variables]
			reached.addVariable(variable)
			for _, lost := range m.lossesOf(variable) {
				if !recalled[lost] {
					recalled[lost] = true
					lost.addTo(analysis)
				}
			}
		}
		for ; functions < len(reached.functions); functions++ {
			analysis.AddFunction(reached.functions[functions])
		}
		for ; dynamic < len(reached.types); dynamic++ {
			analysis.AddType(reached.types[dynamic])
		}
	}
	return reached
}

func (m abandonment) lossesOf(variable *ssa.Global) []*loss {
	if p, used := m.image.globals[variable]; used && m.isForgotten(p.ID()) {
		return m.image.static(p.ID()).losses
	}
	return nil
}

func (l *loss) addTo(analysis *effects.Analysis) {
	analysis.AddCode(l.code)
	for _, variable := range l.variables {
		analysis.AddVariable(variable)
	}
	for _, fn := range l.functions {
		analysis.AddFunction(fn)
	}
	for _, t := range l.types {
		analysis.AddType(t)
	}
}

// mayChange reports whether a variable that the code names must be forgotten. What the
// standard library does to its own variables, such as os.Stderr, is taken to leave no trace.
func (m abandonment) mayChange(analysis *effects.Analysis, variable *ssa.Global, initialised *ssa.Package) bool {
	if variable.Pkg == initialised || !m.image.isStandardVariable(variable) {
		return analysis.Assigns(variable) != 0
	}
	held := variable.Type().(*types.Pointer).Elem() // which may have no value yet
	return !m.writesImage && (analysis.Assigns(variable)|analysis.WritesThrough(held, variable, ""))&effects.ByCode != 0
}

func (m abandonment) mayWriteThrough(analysis *effects.Analysis, ref reference) bool {
	writers := analysis.WritesThrough(ref.typ, ref.variable, ref.field)
	if ref.local {
		writers = analysis.WritesThroughAny(ref.typ)
	}
	if m.image.isLibraryObject(ref.to) && (m.writesImage || writers&effects.ByCode == 0) {
		return false
	}
	return writers != 0
}

// An initialiserSource shows the analysis all code outside the standard library,
// and that of the package being initialised.
type initialiserSource struct {
	im  *Image
	pkg *types.Package
}

func (s initialiserSource) Standard(pkg *types.Package) bool {
	return pkg != s.pkg && s.im.Source.Standard(pkg)
}

// Build leaves a function that cannot be built without blocks, and so to be summarised.
func (s initialiserSource) Build(fn *ssa.Function) { _ = s.im.Source.Build(fn) }

func (s initialiserSource) Body(fn *ssa.Function) *ssa.Function {
	if stub, stubbed := s.im.Source.Stubs[code.Origin(fn)]; stubbed {
		return cmp.Or(stub.Replacement, fn)
	}
	if pkg := code.PackageOf(fn); pkg != nil && s.im.skips(pkg) {
		return nil
	}
	return fn
}
