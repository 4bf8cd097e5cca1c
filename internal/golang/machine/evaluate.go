package machine

import (
	"bytes"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/load"
)

// An evaluator runs a spec's expression above the program's stack, and then
// undoes all that it did. So if it must split, the hook can simply run again.
type evaluator struct {
	journal journal
	frames  []Frame
	below   []Frame // the program's
	result  View
}

// A journal notes what an evaluation changes.
type journal struct {
	firstNew uint32 // heap objects from this one on are its own
	undo     []undo
}

type undo struct {
	View
	before []byte
	tags   []tag
	// byUser is false for the standard library, which may write to its caches.
	byUser bool
}

// evaluate returns the value of a spec's expression. It is good until the next one.
func (m *Machine) evaluate(spec *load.Spec, inputs []typedView) typedView {
	e := &m.evaluator
	m.floor, e.journal = m.nextBase(), journal{m.end, e.journal.undo[:0]}
	if e.frames == nil {
		e.frames = make([]Frame, 0, 8)
	}
	free, allocated := m.free, m.allocated
	e.below = m.frames
	m.evaluation, m.frames, m.free, m.unguarded = &e.journal, e.frames[:0], nil, nil
	test := m.image.Function(spec.Test)
	m.guard(func() { m.pushWith(test, inputs) })
	for m.stop == running {
		m.guard(m.exec)
	}
	wrote, stop := m.rollBack(&e.journal), m.stop
	e.frames, m.stop = m.frames, running
	m.free, m.allocated = free, allocated
	m.endEvaluation()
	switch {
	case stop == Branched:
		panic(m.Branch.Split)
	case stop == Interrupted:
		panic(interruption{})
	case stop == Refused:
		refuseSpec(spec, m.Refusal.Cause)
	case wrote:
		refuseSpec(spec, "it changes the program's variables")
	}
	t := m.image.types.Of(spec.Test.Signature.Results().At(0).Type())
	return typedView{t, m.stackView(int(e.result.at), t.Size)}
}

func (m *Machine) endEvaluation() {
	m.evaluation, m.frames, m.floor, m.unguarded = nil, m.evaluator.below, 0, m.objects
}

func refuseSpec(spec *load.Spec, cause string) {
	RefuseFatally(spec.Name+"="+spec.Text+" cannot be evaluated here: "+cause, "")
}

func (m *Memory) pushWith(fn *code.Function, inputs []typedView) {
	m.push(fn)
	at := 0
	for _, input := range inputs {
		if input.owner == onStack { // which the push may have moved
			input.View = m.stackView(int(input.at), input.Size)
		}
		m.fill(m.register(int32(at), input.RegisterSize()), input.Type, input.View)
		at += code.AlignUp(input.Size, code.Word)
	}
}

// remember notes the bytes that an evaluation is about to change.
func (m *Memory) remember(v View) {
	if e := m.evaluation; v.owner&1 == 1 || v.owner < e.firstNew {
		byUser := len(m.frames) > 0 && m.top().Fn.Users
		e.undo = append(e.undo, undo{v, slices.Clone(v.Bytes), slices.Clone(m.tagsOf(v)), byUser})
	}
}

// rollBack undoes an evaluation, and reports whether the user's code had changed anything.
func (m *Memory) rollBack(e *journal) (wrote bool) {
	after := make([][]byte, len(e.undo))
	for i, u := range e.undo {
		after[i] = slices.Clone(u.Bytes)
	}
	for _, u := range slices.Backward(e.undo) {
		copy(u.Bytes, u.before)
		m.untag(u.View)
		if u.tags != nil {
			copy(m.makeTags(u.View), u.tags)
		}
		if extra := m.objects[u.owner].extra; extra != nil {
			extra.index = mapIndex{}
		}
	}
	for ; m.end > e.firstNew; m.end -= 2 {
		m.objects[m.end-2] = object{}
	}
	for i, u := range e.undo {
		wrote = wrote || u.byUser && !bytes.Equal(u.Bytes, after[i])
	}
	return wrote
}
