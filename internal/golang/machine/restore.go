package machine

import (
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/chunk"
)

// A restorer undoes what a saver did, method for method.
type restorer struct {
	m     *Machine
	in    []byte
	at    int // how much of in has been read
	queue []View
	lazy  bool
	forms lazy.Decoder

	sharing    bool
	runs       []tagRun // of the state last read
	sawAddress bool     // one of those is of a lazy address
}

// A tagRun is some lazy bytes, and their saved form.
type tagRun struct {
	owner, at uint32
	saved     []byte
}

func (d *restorer) init(m *Machine) {
	d.m = m
	d.forms.Handle = func(buf []byte) (uint64, []byte) {
		d.read(buf)
		d.sawAddress = true
		handle := d.pointer()
		return uint64(handle), d.rest()
	}
}

// Restore puts the machine in a state that Save returned.
func (m *Machine) Restore(state []byte) {
	m.clear()
	m.restorer.state(state)
	m.begin()
}

// compact drops garbage and lazy draws that nothing refers to.
func (m *Machine) compact() {
	m.scratch = m.saver.save(m.scratch[:0], saveFocus|saveTrace)
	m.clear()
	m.restorer.state(m.scratch)
}

// freeze makes the whole heap static, so that it costs later states nothing
// until they change it.
func (m *Machine) freeze() {
	m.unbranched = false
	m.scratch = m.SaveTraced(m.scratch[:0])
	m.clear()
	m.writesImage = true
	m.restorer.state(m.scratch)
	m.writesImage = false
	m.image.version++
	twins := m.twins
	m.twins = nil // their guards go with the entries
	for id := 1; id < len(m.objects); id += 2 {
		extra := m.objects[id].extra
		m.objects[id] = object{}
		if extra != nil && extra.tags != nil { // the image holds nothing lazy
			s := m.image.static(uint32(id))
			s.heldLazy = true
			m.Writable(PointerTo(uint32(id)), len(s.data))
			m.extraOf(uint32(id)).tags = extra.tags
		}
	}
	m.twins = twins
	m.guardTwins()
	m.allocated = 0
}

// read makes in the input.
func (d *restorer) read(in []byte) { d.in, d.at = in, 0 }

func (d *restorer) rest() []byte { return d.in[d.at:] }

// number is binary.Uvarint without its checks, and so small enough to inline.
func (d *restorer) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := d.in[d.at]
		d.at++
		n |= uint64(b&0x7F) << (shift & 63)
		if b < 0x80 {
			return n
		}
	}
}

func (d *restorer) take(n int) []byte {
	d.at += n
	return d.in[d.at-n : d.at]
}

func (d *restorer) state(state []byte) {
	m, untilAging := d.m, d.m.untilAging
	m.untilAging = neverAging // the program has allocated all this before
	m.levels, m.observedHere = m.levels[:0], state[0]&savedObserved != 0
	d.in, d.at = state, 2
	if state[1] != 0 {
		_, levels := State(state).observation()
		m.levels = append(m.levels, levels...)
		_, contents := takeField(state[1:])
		d.read(contents)
	}
	if state[0]&savedFolded != 0 {
		d.read(m.chunks.Unfold(d.rest()))
	}
	d.lazy, d.sharing = state[0]&savedLazy != 0, state[0]&savedShared != 0
	d.queue, d.runs, d.sawAddress = d.queue[:0], d.runs[:0], false
	if d.lazy {
		m.expectLazy()
		d.forms.Reset(m.space)
	}
	d.thread()
	for id := uint32(d.number()); id != 0; id = uint32(d.number()) {
		m.fault(PointerTo(id), 0, false)
		if size := int(m.objects[id].readable); d.sharing && size >= pagedFrom {
			d.changedPages(id)
		} else {
			d.array(m.Writable(PointerTo(id), size), m.objects[id].typ)
		}
	}
	d.objects(0)
	if state[0]&savedTwins != 0 {
		d.twins()
	}
	if done := len(d.queue); state[0]&savedTrace != 0 {
		m.writesImage = false // even when the rest is being frozen
		m.trace = d.pointer()
		d.objects(done)
	}
	m.collectAt, m.untilAging = max(m.collectAt, 2*m.allocated), untilAging
	m.settledAt = m.space.Version()
}

func (d *restorer) thread() {
	m := d.m
	for range d.number() {
		site := m.image.sites[d.number()]
		m.push(site.Function)
		top := m.top()
		top.PC = site.PC
		if len(site.Live) > 0 {
			d.value(m.stackView(top.base, site.Function.FrameSize), site.Live)
		}
	}
}

func (d *restorer) objects(first int) {
	for i := first; i < len(d.queue); i++ {
		if o := &d.m.objects[d.queue[i].owner]; o.pages() != nil {
			d.m.become(o.pages(), d.chunk())
			d.tags(d.queue[i])
		} else {
			d.array(d.queue[i], o.typ)
		}
	}
}

func (d *restorer) value(v View, slots []code.Slot) {
	d.slots(v.Bytes, slots)
	d.tags(v)
}

func (d *restorer) array(v View, elem *code.Type) {
	d.repeat(v.Bytes, elem)
	d.tags(v)
}

func unzigzag(n uint64) uint64 { return n>>1 ^ -(n & 1) }

func (d *restorer) repeat(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 0:
	case len(b) >= sparseArray && !elem.Pointers:
		clear(b)
		size, end := blockSize(elem), 0
		for skipped := d.number(); skipped != 0; skipped = d.number() {
			end += int(skipped) * size
			d.dense(b[end-size:min(end, len(b))], elem)
		}
	default:
		d.dense(b, elem)
	}
}

func (d *restorer) dense(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 1:
		copy(b, d.take(len(b)))
	case isWord(elem):
		for ; len(b) >= code.Word; b = b[code.Word:] {
			le.PutUint64(b, unzigzag(d.number()))
		}
	default:
		for ; len(b) > 0; b = b[elem.Size:] {
			d.slots(b, elem.Slots)
		}
	}
}

func (d *restorer) slots(value []byte, slots []code.Slot) {
	for i := range slots {
		slot := &slots[i]
		b := value[slot.Offset:]
		if slot.Kind == code.SlotWord {
			le.PutUint64(b, unzigzag(d.number()))
			continue
		}
		switch slot.Kind {
		case code.SlotByte:
			b[0] = d.take(1)[0]
		case code.SlotUint16:
			le.PutUint16(b, uint16(d.number()))
		case code.SlotUint32:
			le.PutUint32(b, uint32(d.number()))
		case code.SlotRepeat:
			d.repeat(b[:slot.Size], slot.Type)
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
			le.PutUint64(b, uint64(i.Descriptor))
			le.PutUint64(b[code.Word:], uint64(i.Data))
		case code.SlotMap:
			d.table(b, slot.Type)
		}
	}
}

func (d *restorer) allocate(t *code.Type, count int) (Pointer, View) {
	p, data := d.m.Allocate(t, count)
	if p.Static() {
		return p, d.m.Writable(p, t.Size*count)
	}
	return p, View{Bytes: data, owner: p.ID()}
}

func (d *restorer) allocatePages(t *code.Type, size int) (Pointer, View) {
	p := d.m.acquire(pagesShape{typ: t, size: size})
	id, o := d.m.newObject(size)
	p.attach(o)
	return PointerTo(id), View{Bytes: p.data, owner: id}
}

// text returns a constant that holds a chunk, without copying it.
func (d *restorer) text(name chunk.Name) Pointer {
	m := d.m
	data := m.chunks.Bytes(name)
	if m.writesImage {
		return m.image.Intern(data)
	}
	id, o := m.newObject(0)
	o.data, o.readable, o.typ, o.text = unsafe.Pointer(&data[0]), uint32(len(data)), m.image.ByteType, name
	return PointerTo(id)
}

func (d *restorer) pointer() Pointer {
	var p Pointer
	switch first := d.number(); {
	case first == savedNil:
		return 0
	case first&1 == 1:
		p = PointerTo(uint32(first))
	case first == savedWild:
		return Pointer(d.number())
	case first == savedNewObject:
		t := d.m.image.types.ByID[d.number()]
		var contents View
		if size := int(d.number()); d.sharing && savedAsTree(t, size) {
			p, contents = d.allocatePages(t, size)
		} else {
			p, contents = d.allocate(t, size/t.Size)
		}
		d.queue = append(d.queue, contents)
	default:
		p = PointerTo(d.queue[(first-savedObject)/2].owner)
	}
	return p.Add(int(d.number()))
}

func (d *restorer) string(header []byte) {
	var p Pointer
	saved := d.number()
	length := int(saved / 2)
	switch {
	case saved == savedLoan:
		p, length = d.pointer(), int(d.number())
	case saved&1 == 1:
		p = d.text(d.chunk())
	case !d.lazy && length <= longString:
		p = d.m.NewString(d.take(length))
	case length > 0:
		var text View
		p, text = d.allocate(d.m.image.ByteType, length)
		d.array(text, d.m.image.ByteType)
	}
	le.PutUint64(header, uint64(p))
	putInt(header, 1, length)
}

func (d *restorer) iface() Interface {
	switch first := d.number(); first {
	case 0:
		return Interface{}
	case 1:
		return Interface{d.pointer(), d.pointer()}
	default:
		info := d.m.image.infos[first-2]
		data, value := d.allocate(info.Type, 1)
		d.value(value, info.Slots)
		return Interface{info.Descriptor, data}
	}
}

func (d *restorer) table(header []byte, t *code.Type) {
	tb := Map{entry: t.Entry(), count: int(d.number())}
	if tb.count > 0 {
		var all View
		tb.entries, all = d.allocate(tb.entry, tb.count+1) // room for the next insertion
		for i := range tb.count {
			entry := all.Part(i*tb.entry.Size, tb.entry.Size)
			d.value(entry, pairSlots(tb.entry))
			*tb.flag(entry) = 1
		}
	}
	putInt(header, 0, tb.count)
	putInt(header, 1, tb.count)
	putInt(header, 2, int(tb.entries))
}

func (d *restorer) tags(v View) {
	if d.lazy {
		d.tagRuns(v)
	}
}

func (d *restorer) tagRuns(v View) {
	for start := uint32(d.number()); start != 0; start = uint32(d.number()) {
		d.runs = append(d.runs, tagRun{v.owner, v.at + start - 1, d.rest()})
		d.tag(d.runs[len(d.runs)-1])
	}
}

func (d *restorer) tag(run tagRun) {
	m, about := d.m, run.saved[0]
	value := arith.Number{FloatSize: run.saved[1] & 0xf, Grid: lazy.Grid(run.saved[1] >> 4)}
	var rest []byte
	value.Value, rest = d.forms.Value(run.saved[2:])
	d.read(rest)
	owner := m.stack
	if run.owner != onStack {
		owner = m.objects[run.owner].bytes()
	}
	m.tag(View{owner[run.at:][:about&0xF], run.owner, run.at}, value, int(about>>4))
}

// tagAgain reads the lazy values of the last state again, for memory that is as it was then.
func (d *restorer) tagAgain() {
	d.m.expectLazy()
	d.forms.Reset(d.m.space)
	for _, run := range d.runs {
		d.tag(run)
	}
	d.m.settledAt = d.m.space.Version()
}

func (d *restorer) chunk() chunk.Name { return chunk.NameIn(d.take(chunk.NameSize)) }

// A snapshot is a copy of the memory of a state just restored. Copying it back
// for each part of a branch is far quicker than decoding the state again.
type snapshot struct {
	state []byte
	// whole says that the copy is all of the state.
	whole bool

	thread               thread
	arena, levels        []byte
	dirty                []uint32
	end                  uint32
	allocated, collectAt int64
	trace                Pointer
}

// Hold is Restore for a state that Rewind will go back to. The state must not
// change until then.
func (m *Machine) Hold(state []byte) {
	m.Restore(state)
	s := &m.snapshot
	// Large objects are quicker to restore than to copy.
	s.state, s.whole = state, !m.observedHere && m.spilled == 0 && len(m.paged)+len(m.twins) == 0 && !m.restorer.sawAddress
	if !s.whole {
		return
	}
	m.thread.copyTo(&s.thread)
	m.moved = false
	s.arena, s.dirty, s.levels = append(s.arena[:0], m.arena...), append(s.dirty[:0], m.dirty...), append(s.levels[:0], m.levels...)
	s.end, s.allocated, s.collectAt, s.trace = m.end, m.allocated, m.collectAt, m.trace
}

// Rewind puts the machine in the state last given to Hold.
func (m *Machine) Rewind() {
	s := &m.snapshot
	if !s.whole || m.moved {
		m.Hold(s.state)
		return
	}
	m.resetLazy()
	if len(m.arena) > 0 || m.end > 2 || len(m.dirty) > 0 {
		m.rewindHeap()
	}
	m.thread.copyBack(&s.thread)
	m.levels = m.levels[:0]
	if len(s.levels) > 0 {
		m.levels = append(m.levels, s.levels...)
	}
	if m.restorer.lazy {
		m.restorer.tagAgain()
	}
	m.allocated, m.collectAt, m.trace = s.allocated, s.collectAt, s.trace
	m.begin()
}

func (m *Machine) rewindHeap() {
	s := &m.snapshot
	m.dropTwins()
	m.dropExtras()
	if len(m.dirty) > len(s.dirty) {
		for _, id := range m.dirty {
			if _, held := slices.BinarySearch(s.dirty, id); !held {
				m.showStatic(id)
			}
		}
		m.dirty = append(m.dirty[:0], s.dirty...)
	}
	if len(m.paged) > 0 {
		m.releasePages()
	}
	m.dropObjects(s.end)
	copy(m.arena, s.arena)
	if len(m.arena) > len(s.arena) {
		clear(m.arena[len(s.arena):])
		m.arena = m.arena[:len(s.arena)]
	}
}
