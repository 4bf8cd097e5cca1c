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
	// These are where the state says what is known of several draws together, and how many runs come before its trace.
	coupling, history []byte
	untraced          int

	sharing    bool
	runs       []tagRun // of the state last read
	raced      []byte   // its saved accesses
	sawAddress bool     // one of those is of a lazy address
}

// A tagRun is some lazy bytes, and their saved form.
type tagRun struct {
	owner, at uint32
	goroutine int // whose stack it is on, if on any
	saved     []byte
}

func (r *restorer) init(m *Machine) {
	r.m = m
	r.forms.Handle = func(buf []byte) (uint64, []byte) {
		r.read(buf)
		r.sawAddress = true
		handle := r.pointer()
		return uint64(handle), r.rest()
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
	m.image.staticRanges = slices.Clone(m.ranges)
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
func (r *restorer) read(in []byte) { r.in, r.at = in, 0 }

func (r *restorer) rest() []byte { return r.in[r.at:] }

// number is binary.Uvarint without its checks, and so small enough to inline.
func (r *restorer) number() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.in[r.at]
		r.at++
		n |= uint64(b&0x7F) << (shift & 63)
		if b < 0x80 {
			return n
		}
	}
}

func (r *restorer) take(n int) []byte {
	r.at += n
	return r.in[r.at-n : r.at]
}

func (r *restorer) state(state []byte) {
	m, untilAging := r.m, r.m.untilAging
	m.untilAging = neverAging // the program has allocated all this before
	m.levels, m.observedHere = m.levels[:0], state[0]&savedObserved != 0
	r.in, r.at = state, 2
	if state[1] != 0 {
		_, levels := State(state).observation()
		m.levels = append(m.levels, levels...)
		_, contents := takeField(state[1:])
		r.read(contents)
	}
	if state[0]&savedFolded != 0 {
		r.read(m.chunks.Unfold(r.rest()))
	}
	r.lazy, r.sharing = state[0]&savedLazy != 0, state[0]&savedShared != 0
	r.queue, r.runs, r.sawAddress = r.queue[:0], r.runs[:0], false
	if r.lazy {
		m.expectLazy()
		r.forms.Reset(m.space)
	}
	if count := r.number(); count > 0 {
		r.frames(count)
	} else {
		r.goroutines()
	}
	for id := uint32(r.number()); id != 0; id = uint32(r.number()) {
		m.fault(PointerTo(id), 0, false)
		if size := int(m.objects[id].readable); r.sharing && size >= pagedFrom {
			r.changedPages(id)
		} else {
			r.array(m.Writable(PointerTo(id), size), m.objects[id].typ)
		}
	}
	r.objects(0)
	if state[0]&savedTwins != 0 {
		r.twins()
	}
	if m.concurrent() {
		r.accesses()
	} else if m.image.started != 0 {
		m.restoreNotesAlone()
	}
	if r.lazy {
		r.coupling, r.history, r.untraced = r.rest(), nil, len(r.runs)
		r.read(r.forms.Coupling(r.coupling))
	}
	if done := len(r.queue); state[0]&savedTrace != 0 {
		m.writesImage = false // even when the rest is being frozen
		m.trace = r.pointer()
		r.objects(done)
		if r.lazy {
			r.history = r.rest()
			r.read(r.forms.History(r.history))
		}
	}
	m.collectAt, m.untilAging = max(m.collectAt, 2*m.allocated), untilAging
	m.settledAt = m.space.Version()
}

func (r *restorer) frames(count uint64) {
	m := r.m
	for range count {
		site := m.image.sites[r.number()]
		m.push(site.Function)
		top := m.top()
		top.PC = site.PC
		switch {
		case len(site.Live) == 0:
		case site.Words != nil && !r.lazy:
			r.words(m.registersAt(top.base), site.Words)
		default:
			r.value(m.stackView(top.base, site.Function.FrameSize), site.Live)
		}
	}
}

func (r *restorer) words(frame registers, offsets []int32) {
	in, at := r.in, r.at
	for _, offset := range offsets {
		n := uint64(in[at])
		for shift := 7; in[at] >= 0x80; shift += 7 {
			at++
			n += (uint64(in[at]) - 1) << (shift & 63) // the 1 takes back the mark of the byte before
		}
		at++
		*frame.uint(offset) = unzigzag(n)
	}
	r.at = at
}

func (r *restorer) objects(first int) {
	for i := first; i < len(r.queue); i++ {
		if o := &r.m.objects[r.queue[i].owner]; o.pages() != nil {
			r.m.become(o.pages(), r.chunk())
			r.tags(r.queue[i])
		} else {
			r.array(r.queue[i], o.typ)
		}
	}
}

func (r *restorer) value(v View, slots []code.Slot) {
	r.slots(v.Bytes, slots)
	r.tags(v)
}

func (r *restorer) array(v View, elem *code.Type) {
	r.repeat(v.Bytes, elem)
	r.tags(v)
}

func unzigzag(n uint64) uint64 { return n>>1 ^ -(n & 1) }

func (r *restorer) repeat(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 0:
	case len(b) >= sparseArray && !elem.Pointers:
		clear(b)
		size, end := blockSize(elem), 0
		for skipped := r.number(); skipped != 0; skipped = r.number() {
			end += int(skipped) * size
			r.dense(b[end-size:min(end, len(b))], elem)
		}
	default:
		r.dense(b, elem)
	}
}

func (r *restorer) dense(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 1:
		copy(b, r.take(len(b)))
	case isWord(elem):
		for ; len(b) >= code.Word; b = b[code.Word:] {
			le.PutUint64(b, unzigzag(r.number()))
		}
	default:
		for ; len(b) > 0; b = b[elem.Size:] {
			r.slots(b, elem.Slots)
		}
	}
}

func (r *restorer) slots(value []byte, slots []code.Slot) {
	for i := range slots {
		slot := &slots[i]
		b := value[slot.Offset:]
		if slot.Kind == code.SlotWord {
			le.PutUint64(b, unzigzag(r.number()))
			continue
		}
		switch slot.Kind {
		case code.SlotByte:
			b[0] = r.take(1)[0]
		case code.SlotUint16:
			le.PutUint16(b, uint16(r.number()))
		case code.SlotUint32:
			le.PutUint32(b, uint32(r.number()))
		case code.SlotRepeat:
			r.repeat(b[:slot.Size], slot.Type)
		case code.SlotPointer:
			le.PutUint64(b, uint64(r.pointer()))
		case code.SlotString:
			r.string(b)
		case code.SlotSlice:
			le.PutUint64(b, uint64(r.pointer()))
			putInt(b, 1, int(r.number()))
			putInt(b, 2, int(r.number()))
		case code.SlotInterface:
			i := r.iface()
			le.PutUint64(b, uint64(i.Descriptor))
			le.PutUint64(b[code.Word:], uint64(i.Data))
		case code.SlotMap:
			r.mapValue(b, slot.Type)
		}
	}
}

func (r *restorer) allocate(t *code.Type, count int) (Pointer, View) {
	p, data := r.m.Allocate(t, count)
	if p.Static() {
		return p, r.m.Writable(p, t.Size*count)
	}
	return p, View{Bytes: data, owner: p.ID()}
}

func (r *restorer) allocatePages(t *code.Type, size int) (Pointer, View) {
	p := r.m.acquire(pagesShape{typ: t, size: size})
	id, o := r.m.newObject(size)
	p.attach(o)
	return PointerTo(id), View{Bytes: p.data, owner: id}
}

// text returns a constant that holds a chunk, without copying it.
func (r *restorer) text(name chunk.Name) Pointer {
	m := r.m
	data := m.chunks.Bytes(name)
	if m.writesImage {
		return m.image.Intern(data)
	}
	id, o := m.newObject(0)
	o.data, o.readable, o.typ, o.text = unsafe.Pointer(&data[0]), uint32(len(data)), m.image.ByteType, name
	return PointerTo(id)
}

func (r *restorer) pointer() Pointer {
	var p Pointer
	switch first := r.number(); {
	case first == savedNil:
		return 0
	case first&1 == 1:
		p = PointerTo(uint32(first))
	case first == savedWild:
		return Pointer(r.number())
	case first == savedNewObject:
		t := r.m.image.types.ByID[r.number()]
		var contents View
		if size := int(r.number()); r.sharing && savedAsTree(t, size) {
			p, contents = r.allocatePages(t, size)
		} else {
			p, contents = r.allocate(t, size/t.Size)
		}
		r.queue = append(r.queue, contents)
		if t == r.m.image.iterators {
			r.m.ranges = append(r.m.ranges, p)
		}
	default:
		p = PointerTo(r.queue[(first-savedObject)/2].owner)
	}
	return p.Add(int(r.number()))
}

func (r *restorer) string(header []byte) {
	var p Pointer
	saved := r.number()
	length := int(saved / 2)
	switch {
	case saved == savedLoan:
		p, length = r.pointer(), int(r.number())
	case saved&1 == 1:
		p = r.text(r.chunk())
	case !r.lazy && length <= longString:
		p = r.m.NewString(r.take(length))
	case length > 0:
		var text View
		p, text = r.allocate(r.m.image.ByteType, length)
		r.array(text, r.m.image.ByteType)
	}
	le.PutUint64(header, uint64(p))
	putInt(header, 1, length)
}

func (r *restorer) iface() Interface {
	switch first := r.number(); first {
	case 0:
		return Interface{}
	case 1:
		return Interface{r.pointer(), r.pointer()}
	default:
		info := r.m.image.infos[first-2]
		data, value := r.allocate(info.Type, 1)
		r.value(value, info.Slots)
		return Interface{info.Descriptor, data}
	}
}

func (r *restorer) mapValue(header []byte, t *code.Type) {
	tb := Map{entry: t.Entry(), count: int(r.number())}
	tb.lazyKeys = r.lazy && r.number() != 0
	slots := r.m.image.Options.MapOrder == RuntimeOrder
	tb.used, tb.hashed = tb.count, slots && r.number() != 0
	if tb.count > 0 {
		var all View
		tb.entries, all = r.allocate(tb.entry, tb.count+1) // room for the next insertion
		for i := range tb.count {
			entry := all.Part(i*tb.entry.Size, tb.entry.Size)
			r.value(entry, pairSlots(tb.entry))
			*tb.flag(entry) = 1
			if slots && !tb.hashed {
				*tb.flag(entry) = r.take(1)[0]
			}
		}
	}
	putInt(header, 0, tb.count)
	putInt(header, 1, tb.usedWord())
	putInt(header, 2, int(tb.entries))
}

func (r *restorer) tags(v View) {
	if r.lazy {
		r.tagRuns(v)
	}
}

func (r *restorer) tagRuns(v View) {
	for start := uint32(r.number()); start != 0; start = uint32(r.number()) {
		r.runs = append(r.runs, tagRun{v.owner, v.at + start - 1, r.m.current, r.rest()})
		r.tag(r.runs[len(r.runs)-1])
	}
}

func (r *restorer) tag(run tagRun) {
	value := arith.Number{FloatSize: run.saved[1] & 0xf, Grid: lazy.Grid(run.saved[1] >> 4)}
	var rest []byte
	value.Value, rest = r.forms.Value(run.saved[2:])
	r.read(rest)
	first, count := run.bytes()
	r.m.tag(View{r.m.bytesOfOwner(run.owner)[run.at:][:count], run.owner, run.at}, value, int(first))
}

// bytes returns which bytes of its value the run has.
func (run tagRun) bytes() (first, count uint8) { return run.saved[0] >> 4, run.saved[0] & 0xF }

// bytesOfOwner returns the stack, or all of an object.
func (m *Memory) bytesOfOwner(owner uint32) []byte {
	if owner == onStack {
		return m.stack
	}
	return m.objects[owner].bytes()
}

// tagAgain reads the lazy values of the last state again, for memory that is as it was then.
func (r *restorer) tagAgain() {
	r.m.expectLazy()
	r.forms.Reset(r.m.space)
	current := r.m.current
	for _, run := range r.runs[:r.untraced] {
		r.m.switchTo(run.goroutine)
		r.tag(run)
	}
	r.m.switchTo(current)
	r.forms.Coupling(r.coupling)
	for _, run := range r.runs[r.untraced:] {
		r.tag(run)
	}
	if r.history != nil {
		r.forms.History(r.history)
	}
	r.m.settledAt = r.m.space.Version()
}

func (r *restorer) chunk() chunk.Name { return chunk.NameIn(r.take(chunk.NameSize)) }
