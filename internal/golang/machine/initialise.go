package machine

import (
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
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
	if unknown := im.static(id).unknown; m.isForgotten(id) {
		m.refuse(qualified(global)+" has no value, since an initialiser that may set it cannot be modelled ("+unknown.summary()+")", im.adviceOn(global, unknown))
	}
	if im.static(id).unknown != nil {
		m.forgottenLater = append(m.forgottenLater, id)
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
	first := len(im.statics)
	work(other)
	for i := range im.statics[first:] {
		im.statics[first+i].library = true
	}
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
