package machine

import (
	"bytes"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/load"
)

// An evaluation runs a spec's expression above the program's stack, and then
// undoes all that it did. So if it must split, the hook can simply run again.
type evaluation struct {
	floor    int    // where its stack starts
	firstNew uint32 // heap objects from this one on are its own
	undo     []undo
	frames   []frame
	below    []frame // the program's
	result   view
}

type undo struct {
	view
	before []byte
	tags   []tag
	// byUser is false for the standard library, which may write to its caches.
	byUser bool
}

// evaluate returns the value of a spec's expression. It is good until the next one.
func (m *Machine) evaluate(spec *load.Spec, inputs []place) place {
	e := &m.spareEvaluation
	e.floor, e.firstNew, e.undo = m.nextBase(), m.end, e.undo[:0]
	if e.frames == nil {
		e.frames = make([]frame, 0, 8)
	}
	free, allocated := m.free, m.allocated
	e.below = m.frames
	m.evaluation, m.frames, m.free, m.unguarded = e, e.frames[:0], nil, nil
	test := m.image.Function(spec.Test)
	m.guard(func() { m.pushWith(test, inputs) })
	for m.stop == running {
		m.guard(m.exec)
	}
	wrote, stop := m.rollBack(e), m.stop
	e.frames, m.stop = m.frames, running
	m.evaluation, m.frames, m.free, m.allocated, m.unguarded = nil, e.below, free, allocated, m.objects
	switch {
	case stop == Branched:
		panic(m.Branch.Split)
	case stop == Interrupted:
		panic(interruption{})
	case stop == Refused:
		m.refuseSpec(spec, m.Refusal.Cause)
	case wrote:
		m.refuseSpec(spec, "it changes the program's variables")
	}
	t := m.image.types.Of(spec.Test.Signature.Results().At(0).Type())
	return place{t, m.stackView(int(e.result.at), t.Size)}
}

func (m *Machine) refuseSpec(spec *load.Spec, cause string) {
	refusal := m.refusal(spec.Name+"="+spec.Text+" cannot be evaluated here: "+cause, "")
	refusal.Fatal = true
	panic(refusal)
}

func (m *Machine) pushWith(fn *code.Function, inputs []place) {
	m.push(fn)
	at := 0
	for _, input := range inputs {
		if input.owner == onStack { // which the push may have moved
			input.view = m.stackView(int(input.at), input.Size)
		}
		m.fill(m.register(int32(at), input.RegisterSize()), input.Type, input.view)
		at += code.AlignUp(input.Size, code.Word)
	}
}

// remember notes the bytes that an evaluation is about to change.
func (m *Machine) remember(v view) {
	if e := m.evaluation; v.owner&1 == 1 || v.owner < e.firstNew {
		byUser := len(m.frames) > 0 && m.top().fn.Users
		e.undo = append(e.undo, undo{v, slices.Clone(v.bytes), slices.Clone(m.tagsOf(v)), byUser})
	}
}

// rollBack undoes an evaluation, and reports whether the user's code had changed anything.
func (m *Machine) rollBack(e *evaluation) (wrote bool) {
	after := make([][]byte, len(e.undo))
	for i, u := range e.undo {
		after[i] = slices.Clone(u.bytes)
	}
	for _, u := range slices.Backward(e.undo) {
		copy(u.bytes, u.before)
		m.untag(u.view)
		if u.tags != nil {
			copy(m.makeTags(u.view), u.tags)
		}
		if extra := m.objects[u.owner].extra; extra != nil {
			extra.index = mapIndex{}
		}
	}
	for ; m.end > e.firstNew; m.end -= 2 {
		m.objects[m.end-2] = object{}
	}
	for i, u := range e.undo {
		wrote = wrote || u.byUser && !bytes.Equal(u.bytes, after[i])
	}
	return wrote
}
