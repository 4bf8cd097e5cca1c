package machine

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
)

// The contents of a saved machine are the frames, each a site and its live slots;
// the static objects that differ from the image; and the heap objects, in the
// order met. Numbers are varints. What Go gives no identity (strings, and small
// values inside interfaces) is written in place, so that sharing leaves no trace.

// A saved pointer starts with one of these, or with the odd number of a static object.
const (
	savedNil       = 0
	savedWild      = 2 // points to no object; the word follows
	savedNewObject = 4 // type, size and offset follow
	savedObject    = 6 // plus twice its place in the order met
)

const (
	longString = 32  // longer ones are saved as chunks
	smallBox   = 128 // larger values in interfaces are saved as objects
)

func savedInPlace(t *code.Type) bool { return !t.Interfaces && t.Size <= smallBox && !t.Direct() }

type encoder struct {
	m     *Machine
	out   []byte
	queue []uint32
	// changed, unless nil, collects the static objects met that the machine has written to.
	changed []uint32
	order   []int32 // of the map being saved

	originals []original // by static object
	// While comparing, it saves what the image has. That is unlike anything else
	// if it depends on the state.
	comparing, unlike bool
	sharing           bool  // large objects are saved by pages
	passing           pages // of an object that has none of its own

	firstEpoch uint32 // of this state's passes
	again      bool   // an object turned out to reach further back
	lazy       bool
	sawLazy    bool
	tracing    bool
	// probing writes long strings in place and every owned static object, for a
	// state that will only be compared.
	probing bool
	forms   lazy.Encoder
}

func (e *encoder) init(m *Machine) {
	e.m = m
	e.forms.Handle = func(buf []byte, handle uint64) []byte {
		e.out = buf
		e.pointer(pointer(handle), false)
		return e.out
	}
}

// A saveMode is a set of variations on the saved form.
type saveMode uint8

const (
	saveProbe saveMode = 1 << iota // see encoder.probing
	saveFocus
	saveTrace
	saveShared // in chunks, which are kept for ever
)

// Save appends the state to buf. What it has in common with other states, if
// that is large, stays in the image.
func (m *Machine) Save(buf []byte) []byte {
	saved := m.save(buf, saveShared)
	if len(saved)-len(buf) < foldedFrom {
		return saved
	}
	// A few larger states would exhaust the host before any budget noticed.
	if limit := max(64<<20, m.image.options.Limits.Allocation/16); int64(len(saved)-len(buf)) > limit {
		m.refuse(fmt.Sprintf("a state takes more than %d bytes", limit), "raise the limit, a sixteenth of --max-alloc, or "+adviseSimulate)
	}
	return m.fold(saved, len(buf))
}

// SaveWorking is Save for a state that is not the chain's: it keeps the draw in
// focus, and the trace.
func (m *Machine) SaveWorking(buf []byte) []byte { return m.save(buf, saveFocus|saveTrace|saveShared) }

// SaveTraced is Save for a state that keeps the trace, and is soon forgotten.
func (m *Machine) SaveTraced(buf []byte) []byte { return m.save(buf, saveTrace) }

func (m *Machine) save(buf []byte, mode saveMode) []byte {
	e := &m.encoder
	m.settle()
	if len(m.twins) > 0 {
		m.liftGuards()
		defer m.guardTwins()
	}
	if m.image.startedTimer {
		m.dropAbandonedTimers()
	}
	if len(m.dirty) > 1 {
		slices.Sort(m.dirty)
	}
	e.sharing, e.comparing = mode&saveShared != 0, false
	e.firstEpoch, e.lazy, e.probing, e.tracing = m.nextEpoch(), m.careful, mode&saveProbe != 0, mode&saveTrace != 0 && m.trace != 0
	for {
		e.out, e.queue, e.again, e.sawLazy = buf, e.queue[:0], false, false
		if e.lazy {
			e.forms.Reset(m.space, mode&saveFocus != 0)
		}
		e.state()
		if !e.again && e.lazy == e.sawLazy {
			return e.out
		}
		e.lazy = e.lazy && (e.sawLazy || e.again)
		m.epoch++
	}
}

func (m *Machine) nextEpoch() uint32 {
	if m.epoch > math.MaxUint32/2 {
		for i := range m.objects {
			m.objects[i].mark = 0
		}
		m.epoch = 0
	}
	m.epoch++
	return m.epoch
}

func (e *encoder) number(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		e.out = append(e.out, byte(n)|0x80)
	}
	e.out = append(e.out, byte(n))
}

func (e *encoder) state() {
	m, start := e.m, len(e.out)
	header := truth(e.lazy)*savedLazy | truth(m.stop == Observed)*savedObserved | truth(e.tracing)*savedTrace | truth(e.sharing)*savedShared
	if len(m.events)+len(m.levels) == 0 {
		e.out = append(e.out, byte(header), 0)
	} else {
		e.out = appendObservation(append(e.out, byte(header)), m.events, m.levels)
	}
	e.frames()
	for _, id := range m.dirty {
		e.changedStatic(id)
	}
	e.number(0)
	if len(e.queue) > 0 {
		e.objects(0)
	}
	if len(m.twins) > 0 && e.twins() {
		e.out[start] |= savedTwins
	}
	if done := len(e.queue); e.tracing { // last, so that the rest is numbered as without it
		e.pointer(m.trace, false)
		e.objects(done)
	}
}

func (e *encoder) objects(first int) {
	for i := first; i < len(e.queue); i++ {
		o := &e.m.objects[e.queue[i]]
		if v := (view{o.bytes()[o.low:], e.queue[i], o.low}); e.sharing && savedAsTree(o.typ, len(v.bytes)) {
			e.tree(o, v)
		} else {
			e.array(v, o.typ)
		}
	}
}

// changedStatic saves a static object unless it is as the image has it.
func (e *encoder) changedStatic(id uint32) {
	o, original := &e.m.objects[id], e.m.image.static(id).data
	current, t := view{bytes: o.bytes(), owner: id}, o.typ
	if p := o.pages(); p != nil && e.sharing {
		e.changedPages(p)
		return
	}
	if (!t.Pointers || !e.probing) && !e.m.tagged(current) && bytes.Equal(current.bytes, original) {
		return
	}
	start := len(e.out)
	e.number(uint64(id))
	body := len(e.out)
	e.array(current, t)
	if e.probing {
		return
	}
	if original := e.original(id); bytes.Equal(e.out[body:], original) {
		e.out = e.out[:start]
	}
}

// original returns the saved form of a static object as the image has it, or
// nothing if that is not alike in every state.
func (e *encoder) original(id uint32) []byte {
	im, end := e.m.image, len(e.out)
	if missing := int(id/2) + 1 - len(e.originals); missing > 0 {
		e.originals = append(e.originals, make([]original, missing)...)
	}
	known := &e.originals[id/2]
	if known.edition != im.edition || known.lazy != e.lazy {
		e.comparing, e.unlike = true, false
		e.array(hostView(im.static(id).data), im.static(id).typ)
		e.comparing = false
		if e.unlike {
			e.out = e.out[:end]
		}
		*known = original{append(known.saved[:0], e.out[end:]...), im.edition, e.lazy}
		e.out = e.out[:end]
	}
	return known.saved
}

// varies reports whether what the image has at p, which is saved in place, cannot be compared.
func (e *encoder) varies(p pointer) bool {
	if e.comparing && p.static() && e.m.image.static(p.id()).heldLazy {
		e.unlike = true
		return true
	}
	return false
}

type original struct {
	saved   []byte
	edition int
	lazy    bool
}

func (e *encoder) value(v view, slots []code.Slot) {
	e.slots(v.bytes, slots)
	if e.lazy {
		for _, slot := range slots {
			e.tags(v, slot.Offset, slot.Size)
		}
		e.number(0)
	}
}

func (e *encoder) array(v view, elem *code.Type) {
	e.repeat(v.bytes, elem)
	e.allTags(v)
}

func (e *encoder) allTags(v view) {
	if e.lazy {
		e.tags(v, 0, len(v.bytes))
		e.number(0)
	}
}

func zigzag(word uint64) uint64 { return word<<1 ^ uint64(int64(word)>>63) }

func (e *encoder) repeat(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 0:
	case len(b) >= sparseArray && !elem.Pointers:
		e.sparse(b, elem)
	default:
		e.dense(b, elem)
	}
}

func isWord(t *code.Type) bool {
	return t.Size == code.Word && len(t.Slots) == 1 && t.Slots[0].Kind == code.SlotWord
}

func (e *encoder) dense(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 1:
		e.out = append(e.out, b...)
	case isWord(elem):
		e.words(b)
	default:
		for ; len(b) > 0; b = b[elem.Size:] {
			e.slots(b, elem.Slots)
		}
	}
}

// An array of sparseArray bytes or more is cut into blocks, and only those that
// are not all zero are saved.
const sparseArray = 1024

func blockSize(elem *code.Type) int { return max(1, 128/elem.Size) * elem.Size }

func (e *encoder) sparse(b []byte, elem *code.Type) {
	skipped := uint64(0)
	for block := range slices.Chunk(b, blockSize(elem)) {
		skipped++
		if isZero(block) {
			continue
		}
		start := len(e.out)
		e.number(skipped)
		body := len(e.out)
		e.dense(block, elem)
		if isZero(e.out[body:]) { // only padding was set
			e.out = e.out[:start]
		} else {
			skipped = 0
		}
	}
	e.number(0)
}

func isZero(b []byte) bool { return len(b) == 0 || b[0] == 0 && bytes.Equal(b[1:], b[:len(b)-1]) }

func (e *encoder) slots(value []byte, slots []code.Slot) {
	for i := range slots {
		if slot := &slots[i]; slot.Kind == code.SlotWord {
			e.number(zigzag(le.Uint64(value[slot.Offset:])))
		} else {
			e.slot(value[slot.Offset:], slot)
		}
	}
}

func (e *encoder) slot(b []byte, slot *code.Slot) {
	switch slot.Kind {
	case code.SlotByte:
		e.out = append(e.out, b[0])
	case code.SlotUint16:
		e.number(uint64(le.Uint16(b)))
	case code.SlotUint32:
		e.number(uint64(le.Uint32(b)))
	case code.SlotRepeat:
		e.repeat(b[:slot.Size], slot.Type)
	case code.SlotPointer:
		e.pointer(pointerIn(b), false)
	case code.SlotString:
		e.string(pointerIn(b), intIn(b, 1))
	case code.SlotSlice:
		e.slice(slice{pointerIn(b), intIn(b, 1), intIn(b, 2)})
	case code.SlotInterface:
		e.iface(interfaceIn(b))
	case code.SlotMap:
		e.table(b, slot.Type)
	}
}

// pointer saves p. A slice cannot reach what lies before it, so elements that
// only precede slices are garbage.
func (e *encoder) pointer(p pointer, ofSlice bool) {
	id := p.id()
	switch {
	case p == 0:
		e.number(savedNil)
		return
	case p.static():
		if e.changed != nil && slices.Contains(e.m.dirty, id) && !slices.Contains(e.changed, id) {
			e.changed = append(e.changed, id)
		}
		e.number(uint64(id))
		e.number(uint64(p.offset()))
		return
	case id == 0 || id >= e.m.end || p.offset() > int(e.m.objects[id].readable) || e.m.objects[id].typ == nil:
		e.number(savedWild)
		e.number(uint64(p))
		return
	}
	o, low := &e.m.objects[id], uint32(0)
	if at := uint32(p); ofSlice && at > 0 && at < o.readable {
		low = at - at%uint32(o.typ.Size)
	}
	if o.mark < e.firstEpoch || low < o.low {
		o.low, e.again = low, e.again || o.mark == e.m.epoch
	}
	if o.mark == e.m.epoch {
		e.number(savedObject + 2*uint64(o.number))
	} else {
		o.mark, o.number = e.m.epoch, uint32(len(e.queue))
		e.queue = append(e.queue, id)
		e.number(savedNewObject)
		e.number(uint64(o.typ.ID))
		e.number(uint64(o.readable - o.low))
	}
	e.number(uint64(uint32(p) - o.low))
}

func (e *encoder) slice(s slice) {
	if s.cap == 0 && s.start != 0 {
		s.start = zeroBase
	}
	e.pointer(s.start, true)
	e.number(uint64(s.len))
	e.number(uint64(s.cap))
}

// string saves twice the length, plus one if the text is a chunk.
func (e *encoder) string(p pointer, length int) {
	if p == 0 || e.varies(p) {
		length = 0 // or unsafe code is half-way through making it
	}
	if e.m.image.lenderTypes != nil && length > 0 && e.m.isLent(p) {
		e.number(savedLoan)
		e.pointer(p, true)
		e.number(uint64(length))
		return
	}
	text := e.m.read(p, length)
	if length > longString && !e.probing && !e.m.tagged(text) {
		e.number(2*uint64(length) + 1)
		e.out = appendChunk(e.out, e.m.chunkOfText(text))
		return
	}
	e.number(2 * uint64(length))
	if length > 0 {
		e.array(text, e.m.image.byteType)
	}
}

// chunkOfText is chunkOf, but reads a constant only once.
func (m *Machine) chunkOfText(text view) chunk {
	o := &m.objects[text.owner]
	if len(text.bytes) != int(o.readable) {
		return m.chunkOf(text.bytes)
	}
	if o.text != noChunk {
		return o.text
	}
	name := m.chunkOf(text.bytes)
	if text.owner&1 == 1 && m.image.static(text.owner).readOnly {
		o.text = name
	}
	return name
}

// iface saves 0 for nil, 1 and two pointers, or 2 plus the type and the value.
func (e *encoder) iface(i iface) {
	info := e.m.image.described(i.descriptor)
	switch {
	case i == iface{}:
		e.number(0)
	case info == nil || !savedInPlace(info.Type) || i.data == 0:
		e.number(1)
		e.pointer(i.descriptor, false)
		e.pointer(i.data, false)
	case !e.varies(i.data):
		e.number(2 + uint64(info.ID))
		e.value(e.m.read(i.data, info.Size), info.Slots)
	}
}

func (e *encoder) table(header []byte, t *code.Type) {
	tb := table{Machine: e.m, typ: t, entry: t.Entry()}
	tb.readHeader(header)
	if e.varies(tb.entries) {
		return
	}
	e.number(uint64(tb.count))
	e.order = tb.sorted(e.order[:0])
	for _, i := range e.order {
		e.value(tb.at(int(i)), pairSlots(tb.entry))
	}
}

// pairSlots returns the slots of a map's entry without its flag.
func pairSlots(entry *code.Type) []code.Slot { return entry.Slots[:len(entry.Slots)-1] }

// tags saves each run of lazy bytes in a part of v: where it starts (plus one),
// which bytes of the value it holds, and the value.
func (e *encoder) tags(v view, offset, size int) {
	tags := e.m.tagsOf(v.part(offset, size))
	for i := 0; i < len(tags); {
		if tags[i] == 0 {
			i++
			continue
		}
		length, value := runLength(tags[i:]), e.m.values[tags[i].index()]
		e.number(uint64(offset+i) + 1)
		e.out = append(e.out, byte(tags[i].byte()<<4|length), value.floatSize|byte(value.grid)<<4)
		e.out = e.forms.Value(e.out, value.Value)
		e.sawLazy = true
		i += length
	}
}
