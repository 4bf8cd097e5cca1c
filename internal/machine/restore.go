package machine

import (
	"encoding/binary"

	"github.com/odds/odds/internal/code"
	"github.com/odds/odds/internal/lazy"
)

// A decoder undoes what an encoder did, method for method.
type decoder struct {
	m     *Machine
	in    []byte
	queue []view
	lazy  bool
	forms lazy.Decoder
}

func (d *decoder) init(m *Machine) {
	d.m = m
	d.forms.Handle = func(buf []byte) (uint64, []byte) {
		d.in = buf
		handle := d.pointer()
		return uint64(handle), d.in
	}
}

// Restore puts the machine in a state that Save returned.
func (m *Machine) Restore(state []byte) {
	m.reset()
	m.decoder.state(state)
}

// compact drops garbage and lazy draws that nothing refers to.
func (m *Machine) compact() {
	m.scratch = m.SaveWorking(m.scratch[:0])
	m.clear()
	m.decoder.state(m.scratch)
}

// freeze makes the whole heap static, so that it costs later states nothing
// until they change it.
func (m *Machine) freeze() {
	m.pristine = false
	m.scratch = m.SaveTraced(m.scratch[:0])
	m.clear()
	m.permanent = true
	m.decoder.state(m.scratch)
	m.permanent = false
	m.image.edition++
	for id := 1; id < len(m.objects); id += 2 {
		extra := m.objects[id].extra
		m.objects[id] = object{}
		if extra != nil && extra.tags != nil { // the image holds nothing lazy
			m.fault(pointerTo(uint32(id)), 0, true)
			m.objects[id].extras().tags = extra.tags
		}
	}
	m.allocated = 0
}

func (d *decoder) number() uint64 {
	if first := d.in[0]; first < 0x80 {
		d.in = d.in[1:]
		return uint64(first)
	}
	n, size := binary.Uvarint(d.in)
	d.in = d.in[size:]
	return n
}

func (d *decoder) take(n int) []byte {
	taken := d.in[:n]
	d.in = d.in[n:]
	return taken
}

func (d *decoder) state(state []byte) {
	m := d.m
	_, levels := State(state).observation()
	m.levels, m.observedHere = append(m.levels[:0], levels...), state[0]&savedObserved != 0
	_, d.in = takeField(state[1:])
	d.lazy, d.queue = state[0]&savedLazy != 0, d.queue[:0]
	if d.lazy {
		m.beCareful()
		d.forms.Reset(m.space)
	}
	for range d.number() {
		site := m.image.sites[d.number()]
		m.push(site.Function)
		top := m.top()
		top.pc = site.PC
		if len(site.Live) > 0 {
			d.value(m.stackView(top.base, site.Function.FrameSize), site.Live)
		}
	}
	for id := uint32(d.number()); id != 0; id = uint32(d.number()) {
		m.fault(pointerTo(id), 0, true)
		d.array(view{bytes: m.objects[id].bytes(), owner: id}, m.objects[id].typ)
	}
	d.objects(0)
	if done := len(d.queue); state[0]&savedTrace != 0 {
		m.permanent = false // even when the rest is being frozen
		m.trace = d.pointer()
		d.objects(done)
	}
	m.collectAt = max(m.collectAt, 2*m.allocated)
	m.settledAt = m.space.Version()
}

func (d *decoder) objects(first int) {
	for i := first; i < len(d.queue); i++ {
		d.array(d.queue[i], d.m.objects[d.queue[i].owner].typ)
	}
}

func (d *decoder) value(v view, slots []code.Slot) {
	d.slots(v, slots)
	d.tags(v)
}

func (d *decoder) array(v view, elem *code.Type) {
	d.repeat(v, elem)
	d.tags(v)
}

func unzigzag(n uint64) uint64 { return n>>1 ^ -(n & 1) }

func (d *decoder) repeat(v view, elem *code.Type) {
	switch {
	case elem.Size == 0:
	case len(v.bytes) >= sparseArray && !elem.Pointers:
		clear(v.bytes)
		size, end := blockSize(elem), 0
		for skipped := d.number(); skipped != 0; skipped = d.number() {
			end += int(skipped) * size
			d.dense(v.part(end-size, min(size, len(v.bytes)-end+size)), elem)
		}
	default:
		d.dense(v, elem)
	}
}

func (d *decoder) dense(v view, elem *code.Type) {
	switch {
	case elem.Size == 1:
		copy(v.bytes, d.take(len(v.bytes)))
	case elem.Size == code.Word && len(elem.Slots) == 1 && elem.Slots[0].Kind == code.SlotWord:
		for b := v.bytes; len(b) >= code.Word; b = b[code.Word:] {
			le.PutUint64(b, unzigzag(d.number()))
		}
	default:
		for at := 0; at < len(v.bytes); at += elem.Size {
			d.slots(v.part(at, elem.Size), elem.Slots)
		}
	}
}

func (d *decoder) slots(v view, slots []code.Slot) {
	for i := range slots {
		slot := &slots[i]
		b := v.bytes[slot.Offset:]
		switch slot.Kind {
		case code.SlotWord:
			le.PutUint64(b, unzigzag(d.number()))
		case code.SlotByte:
			b[0] = d.take(1)[0]
		case code.SlotUint16:
			le.PutUint16(b, uint16(d.number()))
		case code.SlotUint32:
			le.PutUint32(b, uint32(d.number()))
		case code.SlotRepeat:
			d.repeat(v.part(slot.Offset, slot.Size), slot.Type)
		case code.SlotPointer:
			le.PutUint64(b, uint64(d.pointer()))
		case code.SlotString:
			d.string(b)
		case code.SlotSlice:
			le.PutUint64(b, uint64(d.pointer()))
			putInt(b, 1, int(d.number()))
			putInt(b, 2, int(d.number()))
		case code.SlotInterface:
			i := d.iface()
			le.PutUint64(b, uint64(i.descriptor))
			le.PutUint64(b[code.Word:], uint64(i.data))
		case code.SlotMap:
			d.table(b, slot.Type)
		}
	}
}

func (d *decoder) allocate(t *code.Type, count int) (pointer, view) {
	p, _ := d.m.allocate(t, count)
	return p, d.m.writable(p, t.Size*count)
}

func (d *decoder) pointer() pointer {
	var p pointer
	switch first := d.number(); {
	case first == savedNil:
		return 0
	case first&1 == 1:
		p = pointerTo(uint32(first))
	case first == savedWild:
		return pointer(d.number())
	case first == savedNewObject:
		t := d.m.image.types.ByID[d.number()]
		var contents view
		p, contents = d.allocate(t, int(d.number())/t.Size)
		d.queue = append(d.queue, contents)
	default:
		p = pointerTo(d.queue[(first-savedObject)/2].owner)
	}
	return p.add(int(d.number()))
}

func (d *decoder) string(header []byte) {
	var p pointer
	saved := d.number()
	length := int(saved / 2)
	switch {
	case saved&1 == 1:
		p = pointerTo(uint32(d.number()))
	case !d.lazy && length <= longString:
		p = d.m.newString(d.take(length))
	case length > 0:
		var text view
		p, text = d.allocate(d.m.image.byteType, length)
		d.array(text, d.m.image.byteType)
	}
	le.PutUint64(header, uint64(p))
	putInt(header, 1, length)
}

func (d *decoder) iface() iface {
	switch first := d.number(); first {
	case 0:
		return iface{}
	case 1:
		return iface{d.pointer(), d.pointer()}
	default:
		info := d.m.image.infos[first-2]
		data, value := d.allocate(info.Type, 1)
		d.value(value, info.Slots)
		return iface{info.descriptor, data}
	}
}

func (d *decoder) table(header []byte, t *code.Type) {
	tb := table{entry: t.Entry(), count: int(d.number())}
	if tb.count > 0 {
		var all view
		tb.entries, all = d.allocate(tb.entry, tb.count+1) // room for the next insertion
		for i := range tb.count {
			entry := all.part(i*tb.entry.Size, tb.entry.Size)
			d.value(entry, pairSlots(tb.entry))
			*tb.flag(entry) = 1
		}
	}
	putInt(header, 0, tb.count)
	putInt(header, 1, tb.count)
	putInt(header, 2, int(tb.entries))
}

func (d *decoder) tags(v view) {
	if !d.lazy {
		return
	}
	for start := int(d.number()); start != 0; start = int(d.number()) {
		about := d.take(2)
		value := lazyValue{floatSize: about[1]}
		value.Value, d.in = d.forms.Value(d.in)
		d.m.tag(v.part(start-1, int(about[0]&0xF)), value, int(about[0]>>4))
	}
}
