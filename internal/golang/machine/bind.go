package machine

import (
	"go/constant"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A restart is the state just after the initialisers, from which an image can be
// run again, perhaps with other constants.
type restart struct {
	state       []byte
	assumptions []string
	mapRanges   []string
	fixedSeed   string
}

// Reusable reports whether another machine can be started on the image: its
// initialisers have run, without a draw, an event or a look at a constant.
func (im *Image) Reusable() bool {
	return im.restart != nil && len(im.seedNeeds) == len(im.Options.Seeds.current())
}

// Bind gives values to the variables that stand for a sweep's constants.
func (im *Image) Bind(bindings []load.Binding) {
	// The forks of an earlier run are done with.
	im.gates = nil
	im.types.Seal(false)
	im.bindings = bindings
	im.version++
	for _, binding := range bindings {
		im.static(Pointer(im.Global(binding.Global)).ID()).data = nil
	}
}

// bound returns the first value of a variable that stands for a constant, or nil.
func (h *heap) bound(id uint32) []byte {
	im := h.image
	i := slices.IndexFunc(im.bindings, func(b load.Binding) bool { return b.Global == im.static(id).global })
	if i < 0 {
		return nil
	}
	im.boundEarly = im.boundEarly || h.unbranched
	t, value := im.types.Of(im.bindings[i].Global.Type()).Elem(), im.bindings[i].Value
	float := func(part constant.Value, size int) []byte {
		f, _ := constant.Float64Val(constant.ToFloat(part))
		if size == 4 {
			narrow, _ := constant.Float32Val(constant.ToFloat(part))
			return le.AppendUint32(nil, uint32(arith.FloatWord(float64(narrow), reflect.Float32)))
		}
		return le.AppendUint64(nil, arith.FloatWord(f, reflect.Float64))
	}
	switch {
	case t.Kind == reflect.Bool:
		return []byte{byte(arith.Truth(constant.BoolVal(value)))}
	case t.Kind == reflect.String:
		text := constant.StringVal(value)
		return le.AppendUint64(le.AppendUint64(nil, im.Text(text)), uint64(len(text)))
	case t.Float():
		return float(value, t.Size)
	case t.Complex():
		return append(float(constant.Real(value), t.Size/2), float(constant.Imag(value), t.Size/2)...)
	case t.Signed():
		n, _ := constant.Int64Val(constant.ToInt(value))
		return le.AppendUint64(nil, uint64(n))[:t.Size]
	}
	n, _ := constant.Uint64Val(constant.ToInt(value))
	return le.AppendUint64(nil, n)[:t.Size]
}

// noteRestart remembers the state after the initialisers, if they allow that.
func (m *Machine) noteRestart() {
	im := m.image
	if m.Draws == 0 && !m.sampling() && !im.boundEarly && !slices.ContainsFunc(m.Paid, func(p Payment) bool { return p != Payment{} }) {
		im.restart = &restart{m.Save(nil), slices.Clone(im.assumptions), slices.Clone(im.mapRanges), im.fixedSeed}
	}
}

// Start puts the machine at the start of the program. An image can be started
// again only if it is Reusable.
func (m *Machine) Start() {
	im := m.image
	if im.restart != nil {
		im.findings = findings{assumptions: slices.Clone(im.restart.assumptions), mapRanges: slices.Clone(im.restart.mapRanges), fixedSeed: im.restart.fixedSeed}
		m.Restore(im.restart.state)
		return
	}
	m.reset()
	m.unbranched = true
	m.guard(func() { m.push(im.Function(im.Runtime("start"))) })
}
