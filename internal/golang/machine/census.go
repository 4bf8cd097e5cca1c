package machine

import (
	"iter"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

// Variables yields each live variable of the user's that has a name, with bytes
// that are equal when all that it reaches is. They are good until the next one.
func (m *Machine) Variables() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for i := range m.frames {
			f := &m.frames[i]
			if !f.Fn.Users {
				continue
			}
			function, _, _ := strings.Cut(f.Fn.SSA.Name(), "$")
			site := m.site(m.image, i)
			for _, name := range f.Fn.Names {
				from := int(name.Register.At)
				live := slices.DeleteFunc(slices.Clone(site.Live), func(slot code.Slot) bool {
					return slot.Offset < from || slot.Offset >= from+name.Register.Type.Size
				})
				if len(live) > 0 && !yield(function+"."+name.Variable, m.saver.fingerprint(m.stackView(f.base, f.Fn.FrameSize), live)) {
					return
				}
			}
		}
		for global, p := range m.image.globals {
			name := global.Name()
			switch pkg, s := global.Pkg.Pkg, m.image.static(p.ID()); {
			case pkg.Path() == Intrinsics && name == "elapsed":
				name = "the clock"
			case s.data == nil || s.unknown != nil || m.image.Source.Standard(pkg) || strings.Contains(name, "$"):
				continue
			case global.Pkg != m.image.Source.Target:
				name = qualified(global)
			}
			t := m.image.types.Of(global.Type()).Elem()
			if !yield(name, m.saver.fingerprint(m.Read(p, t.Size), t.Slots)) {
				return
			}
		}
	}
}

// fingerprint saves one value with the heap that it reaches, and the changed
// static objects that those point to.
func (e *saver) fingerprint(v View, slots []code.Slot) []byte {
	e.firstEpoch, e.lazy, e.probing = e.m.nextEpoch(), e.m.hasLazy, true
	e.out, e.queue, e.changed = e.m.scratch[:0], e.queue[:0], []uint32{}
	e.sharing, e.comparing = false, false
	e.forms.Reset(e.m.space, false)
	e.value(v, slots)
	for objects, statics := 0, 0; objects < len(e.queue) || statics < len(e.changed); objects = len(e.queue) {
		for ; statics < len(e.changed); statics++ {
			e.changedStatic(e.changed[statics])
		}
		e.objects(objects)
	}
	e.m.scratch, e.changed = e.out, nil
	return e.out
}
