package machine

import "fmt"

// firstCollection is how much a transition allocates before garbage is collected.
const firstCollection = 8 << 20

// collect frees the objects that nothing refers to, and enforces the limit on the rest.
func (m *Machine) collect() {
	if m.careful {
		m.compact() // which also knows the objects whose addresses are lazy values
	} else {
		m.liftGuards()
		epoch := m.markLive()
		m.pruneTwins(epoch)
		m.sweep(epoch)
		m.guardTwins()
	}
	limit := m.image.options.Limits.Allocation
	if m.allocated > limit {
		m.refuseAtLimit(fmt.Sprintf("the program holds more than %d bytes", limit), "raise the limit with --max-alloc")
	}
	m.collectAt = max(firstCollection, min(2*m.allocated, limit+limit/4))
}

func (m *Machine) countPermanent(size int) {
	m.allocated += int64(size)
	if m.allocated > 2*max(m.image.options.Limits.Allocation, 1<<30) {
		m.refuseAtLimit("an initialiser allocates too much", "raise the limit with --max-alloc")
	}
}

type marker struct {
	*Machine
	epoch uint32
	work  []uint32
}

func (m *Machine) markLive(roots ...pointer) uint32 {
	mk := marker{Machine: m, epoch: m.nextEpoch(), work: append([]uint32(nil), m.dirty...)}
	mk.pointer(m.trace)
	for _, root := range roots {
		mk.pointer(root)
	}
	for i := range m.frames {
		f := &m.frames[i]
		eachPointer(m.stack[f.base:], m.image.site(f, i+1 < len(m.frames)).Live, mk.pointer)
	}
	for len(mk.work) > 0 {
		o := &m.objects[mk.work[len(mk.work)-1]]
		mk.work = mk.work[:len(mk.work)-1]
		eachPointerInArray(o.bytes(), o.typ, mk.pointer)
	}
	return mk.epoch
}

func (mk *marker) pointer(p pointer) {
	if id := p.id(); !p.static() && id < mk.end {
		if o := &mk.objects[id]; o.typ != nil && o.mark != mk.epoch {
			o.mark = mk.epoch
			mk.work = append(mk.work, id)
		}
	}
}

func (m *Machine) sweep(epoch uint32) {
	m.free, m.allocated, m.snapshot.whole = m.free[:0], 0, false
	for id := m.end - 2; id > 0; id -= 2 {
		if o := &m.objects[id]; o.mark == epoch {
			m.allocated += objectOverhead
			if o.text == noChunk {
				m.allocated += int64(o.readable)
			}
		} else {
			*o = object{}
			m.free = append(m.free, id)
		}
	}
}
