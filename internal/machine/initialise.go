package machine

import (
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/code"
)

func init() {
	define(map[string]routine{
		"machine.initialiser": func(c call) {
			var fn uint64
			if i := c.int(0); i < len(c.image.initOrder) {
				fn = c.image.FuncValue(c.image.Function(c.image.initOrder[i].Func("init")))
			}
			c.give(fn)
		},
		"machine.entry": func(c call) {
			c.give(c.image.FuncValue(c.image.Function(c.image.source.Entry)))
			if c.pristine {
				c.top().pc++
				c.freeze()
				c.noteRestart()
				c.redirected = true
			}
		},
	})
}

// prepareVariable gives a package-level variable its first value.
func (m *Machine) prepareVariable(id uint32) {
	im := m.image
	global := im.static(id).global
	if !im.initialised[global.Pkg] && im.source.Standard(global.Pkg.Pkg) {
		m.initialiseStandard(global.Pkg)
	}
	if unknown := im.static(id).unknown; unknown != nil {
		m.refuse(qualified(global)+" has no value, since its initialiser cannot be modelled ("+unknown.summary()+")", im.adviceOn(global, unknown))
	}
	if im.static(id).data != nil {
		return
	}
	im.grow()
	t := im.types.Of(global.Type()).Elem()
	m.checkAllocation(t, 1)
	data := m.bound(id)
	if data == nil {
		data = make([]byte, t.Size)
	}
	im.static(id).data, im.static(id).typ = data, flatten(t)
	if im.skips(global.Pkg.Pkg) || im.embeds(global) {
		m.inImage(func(w *Machine) { w.fillVariable(global, t) })
	}
}

// adviceOn names the dependency to skip, if its variable has no value for want of the outside world.
func (im *Image) adviceOn(global *ssa.Global, cause *Refusal) string {
	pkg := global.Pkg.Pkg
	if !strings.Contains(cause.Advice, "--stub") || im.source.Standard(pkg) || Skips(pkg.Path(), im.source.Target.Pkg) {
		return cause.Advice
	}
	return "if the answer does not rest on that package, use --skip " + pkg.Path() + "; otherwise replace the call with --stub 'FUNC=EXPR'"
}

func qualified(global *ssa.Global) string { return global.Pkg.Pkg.Name() + "." + global.Name() }

func (m *Machine) fillVariable(global *ssa.Global, t *code.Type) {
	variable := m.writable(pointer(m.image.Global(global)), t.Size)
	if m.image.skips(global.Pkg.Pkg) {
		m.fillSkipped(variable, t, true)
	} else {
		m.fillEmbedded(variable, t, global)
	}
}

// inImage runs work on another machine, which writes straight to the image.
// Whatever it does is then true in every state, and shown by none.
func (m *Machine) inImage(work func(*Machine)) {
	im := m.image
	im.grow()
	var other *Machine
	if last := len(im.spare) - 1; last >= 0 {
		other, im.spare = im.spare[last], im.spare[:last]
	} else {
		other = New(im)
	}
	other.reset()
	other.permanent = true
	work(other)
	im.edition++
	im.spare = append(im.spare, other)
}

// initialiseStandard initialises a standard package, if that is not done or under way.
func (m *Machine) initialiseStandard(pkg *ssa.Package) {
	if m.image.initialised[pkg] {
		return
	}
	m.image.grow()
	m.image.initialised[pkg] = true
	m.inImage(func(w *Machine) {
		w.guard(func() { w.push(w.image.Function(pkg.Func("init"))) })
		if w.Run() == Refused {
			for _, member := range pkg.Members {
				if global, ok := member.(*ssa.Global); ok {
					w.forget(global, w.Refusal)
				}
			}
		}
	})
	for _, registrant := range m.image.source.Registrants(pkg) {
		m.initialiseStandard(registrant)
	}
}

// abandonInitialiser gives up the step of a package's initialiser that led to a
// refusal, if one did, and goes on with the next. The variables that the step
// would have set are refused from then on.
func (m *Machine) abandonInitialiser(cause *Refusal) bool {
	depth := slices.IndexFunc(m.frames, func(f frame) bool { return f.fn.Init != nil })
	if depth < 0 {
		return false
	}
	f := &m.frames[depth]
	initialisers, pkg := f.fn.Init, f.fn.SSA.Pkg
	index := int(initialisers.StepOf[f.pc])
	if index < 0 {
		return false
	}
	m.image.grow()
	if !m.permanent {
		m.image.assume(m.image.source.Where(stepPos(initialisers.Steps[index], f.pos())),
			"an initialiser of package "+pkg.Pkg.Name()+" is skipped ("+cause.summary()+")")
	}
	for _, global := range m.image.variablesSetBy(initialisers.Steps[index], pkg) {
		m.forget(global, cause)
	}
	m.frames, f.pc = m.frames[:depth+1], int(initialisers.End)
	if index+1 < len(initialisers.Steps) {
		f.pc = int(initialisers.Steps[index+1].Start)
	}
	m.resetWatchdog()
	m.account()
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

// forget makes every later use of a variable a refusal.
func (m *Machine) forget(global *ssa.Global, cause *Refusal) {
	id := pointer(m.image.Global(global)).id()
	if id == zeroBase.id() {
		return
	}
	if s := m.image.static(id); s.unknown == nil && !strings.Contains(global.Name(), "$") {
		s.unknown = cause
	}
	for _, machine := range append(m.image.spare, m) {
		*machine.entry(id), machine.snapshot.whole = object{}, false
		machine.dirty = slices.DeleteFunc(machine.dirty, func(other uint32) bool { return other == id })
	}
}

// variablesSetBy lists the variables that a step names, and those that the code
// it calls might write to, outside the standard library or in pkg itself.
func (im *Image) variablesSetBy(step code.InitStep, pkg *ssa.Package) []*ssa.Global {
	found, visited := map[*ssa.Global]bool{}, map[*ssa.Function]bool{}
	for _, global := range step.Variables {
		found[global] = true
	}
	inScope := func(other *types.Package) bool { return other == pkg.Pkg || other != nil && !im.source.Standard(other) }
	for work := slices.Clone(step.Instrs); len(work) > 0; {
		instr := work[len(work)-1]
		work = work[:len(work)-1]
		for _, global := range mayWrite(instr) {
			if inScope(global.Pkg.Pkg) {
				found[global] = true
			}
		}
		for _, operand := range instr.Operands(nil) {
			callee, ok := (*operand).(*ssa.Function)
			if ok && !visited[callee] && inScope(packageOf(callee)) && im.source.Build(callee) == nil {
				visited[callee] = true
				for _, block := range callee.Blocks {
					work = append(work, block.Instrs...)
				}
			}
		}
	}
	return slices.Collect(maps.Keys(found))
}

// mayWrite returns the variables that instr might change, or change something through.
func mayWrite(instr ssa.Instruction) []*ssa.Global {
	var targets []ssa.Value
	switch instr := instr.(type) {
	case *ssa.Store:
		targets = append(targets, instr.Addr)
	case *ssa.MapUpdate:
		targets = append(targets, instr.Map)
	case *ssa.Send:
		targets = append(targets, instr.Chan)
	case ssa.CallInstruction:
		if builtin, ok := instr.Common().Value.(*ssa.Builtin); !ok || builtin.Name() != "len" && builtin.Name() != "cap" {
			targets = append(targets, instr.Common().Args...)
		}
		if instr.Common().IsInvoke() {
			targets = append(targets, instr.Common().Value)
		}
	}
	var globals []*ssa.Global
	for _, target := range targets {
		if global := rootVariable(target); global != nil && canWriteThrough(target.Type()) {
			globals = append(globals, global)
		}
	}
	return globals
}

func canWriteThrough(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Slice, *types.Chan:
		return true
	case *types.Interface:
		return !types.Identical(t, types.Universe.Lookup("error").Type())
	}
	return false
}

// rootVariable returns the package-level variable that v is reached from, or nil.
func rootVariable(v ssa.Value) *ssa.Global {
	for {
		switch step := v.(type) {
		case *ssa.Global:
			return step
		case *ssa.FieldAddr:
			v = step.X
		case *ssa.IndexAddr:
			v = step.X
		case *ssa.Slice:
			v = step.X
		case *ssa.Lookup:
			v = step.X
		case *ssa.UnOp:
			v = step.X
		case *ssa.MakeInterface:
			if v = step.X; !canWriteThrough(v.Type()) {
				return nil
			}
		default:
			return nil
		}
	}
}
