package machine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
	"github.com/odds/odds/internal/golang/machine/chunk"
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
	foldedFrom = 1024 // bytes of contents, which are then saved as one name
	longString = 32   // longer ones are saved as chunks
	smallBox   = 128  // larger values in interfaces are saved as objects
)

func savedInPlace(t *code.Type) bool { return !t.Interfaces && t.Size <= smallBox && !t.Direct() }

type saver struct {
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

func (e *saver) init(m *Machine) {
	e.m = m
	e.forms.Handle = func(buf []byte, handle uint64) []byte {
		e.out = buf
		e.pointer(Pointer(handle), false)
		return e.out
	}
}

// A saveMode is a set of variations on the saved form.
type saveMode uint8

const (
	saveProbe saveMode = 1 << iota // see saver.probing
	saveFocus
	saveTrace
	saveShared // in chunks, which are kept for ever
)

// Save appends the state to buf. What it has in common with other states, if
// that is large, stays in the image.
func (m *Machine) Save(buf []byte) []byte {
	saved := m.saver.save(buf, saveShared)
	if len(saved)-len(buf) < foldedFrom {
		return saved
	}
	// A few larger states would exhaust the host before any budget noticed.
	if limit := max(64<<20, m.image.Options.Limits.Allocation/16); int64(len(saved)-len(buf)) > limit {
		Refuse(fmt.Sprintf("a state takes more than %d bytes", limit), "raise the limit, a sixteenth of --max-alloc, or "+AdviseSimulate)
	}
	_, contents := takeField(saved[len(buf)+1:])
	if len(contents) < foldedFrom {
		return saved
	}
	saved[len(buf)] |= savedFolded
	return saved[:len(saved)-len(contents)+len(m.chunks.Fold(contents))]
}

// SaveWorking is Save for a state that is not the chain's: it keeps the draw in
// focus, and the trace.
func (m *Machine) SaveWorking(buf []byte) []byte {
	return m.saver.save(buf, saveFocus|saveTrace|saveShared)
}

// SaveTraced is Save for a state that keeps the trace, and is soon forgotten.
func (m *Machine) SaveTraced(buf []byte) []byte { return m.saver.save(buf, saveTrace) }

func (e *saver) save(buf []byte, mode saveMode) []byte {
	e.m.settle()
	if len(e.m.twins) > 0 {
		e.m.liftGuards()
		defer e.m.guardTwins()
	}
	if e.m.image.startedTimer {
		e.m.timers().dropAbandonedTimers()
	}
	if len(e.m.dirty) > 1 {
		slices.Sort(e.m.dirty)
	}
	e.sharing, e.comparing = mode&saveShared != 0, false
	e.firstEpoch, e.lazy, e.probing, e.tracing = e.m.nextEpoch(), e.m.hasLazy, mode&saveProbe != 0, mode&saveTrace != 0 && e.m.trace != 0
	for {
		e.out, e.queue, e.again, e.sawLazy = buf, e.queue[:0], false, false
		if e.lazy {
			e.forms.Reset(e.m.space, mode&saveFocus != 0)
		}
		e.state()
		if !e.again && e.lazy == e.sawLazy {
			return e.out
		}
		e.lazy = e.lazy && (e.sawLazy || e.again)
		e.m.epoch++
	}
}

func (e *saver) number(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		e.out = append(e.out, byte(n)|0x80)
	}
	e.out = append(e.out, byte(n))
}

func (e *saver) state() {
	m, start := e.m, len(e.out)
	header := arith.Truth(e.lazy)*savedLazy | arith.Truth(m.stop == Observed)*savedObserved | arith.Truth(e.tracing)*savedTrace | arith.Truth(e.sharing)*savedShared
	if len(m.events)+len(m.levels) == 0 {
		e.out = append(e.out, byte(header), 0)
	} else {
		e.out = appendObservation(append(e.out, byte(header)), m.events, m.levels)
	}
	e.thread()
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

func (e *saver) objects(first int) {
	for i := first; i < len(e.queue); i++ {
		o := &e.m.objects[e.queue[i]]
		if v := (View{o.bytes()[o.low:], e.queue[i], o.low}); e.sharing && savedAsTree(o.typ, len(v.Bytes)) {
			e.tree(o, v)
		} else {
			e.array(v, o.typ)
		}
	}
}

// changedStatic saves a static object unless it is as the image has it.
func (e *saver) changedStatic(id uint32) {
	o, original := &e.m.objects[id], e.m.image.static(id).data
	current, t := View{Bytes: o.bytes(), owner: id}, o.typ
	if p := o.pages(); p != nil && e.sharing {
		e.changedPages(p)
		return
	}
	if (!t.Pointers || !e.probing) && !e.m.Tagged(current) && bytes.Equal(current.Bytes, original) {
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
func (e *saver) original(id uint32) []byte {
	im, end := e.m.image, len(e.out)
	if missing := int(id/2) + 1 - len(e.originals); missing > 0 {
		e.originals = append(e.originals, make([]original, missing)...)
	}
	known := &e.originals[id/2]
	if known.version != im.version || known.lazy != e.lazy {
		e.comparing, e.unlike = true, false
		e.array(hostView(im.static(id).data), im.static(id).typ)
		e.comparing = false
		if e.unlike {
			e.out = e.out[:end]
		}
		*known = original{append(known.saved[:0], e.out[end:]...), im.version, e.lazy}
		e.out = e.out[:end]
	}
	return known.saved
}

// varies reports whether what the image has at p, which is saved in place, cannot be compared.
func (e *saver) varies(p Pointer) bool {
	if e.comparing && p.Static() && e.m.image.static(p.ID()).heldLazy {
		e.unlike = true
		return true
	}
	return false
}

type original struct {
	saved   []byte
	version int
	lazy    bool
}

func (e *saver) value(v View, slots []code.Slot) {
	e.slots(v.Bytes, slots)
	if e.lazy {
		for _, slot := range slots {
			e.tags(v, slot.Offset, slot.Size)
		}
		e.number(0)
	}
}

func (e *saver) array(v View, elem *code.Type) {
	e.repeat(v.Bytes, elem)
	e.allTags(v)
}

func (e *saver) allTags(v View) {
	if e.lazy {
		e.tags(v, 0, len(v.Bytes))
		e.number(0)
	}
}

func zigzag(word uint64) uint64 { return word<<1 ^ uint64(int64(word)>>63) }

func (e *saver) repeat(b []byte, elem *code.Type) {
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

func (e *saver) dense(b []byte, elem *code.Type) {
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

func (e *saver) sparse(b []byte, elem *code.Type) {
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

func (e *saver) slots(value []byte, slots []code.Slot) {
	for i := range slots {
		if slot := &slots[i]; slot.Kind == code.SlotWord {
			e.number(zigzag(le.Uint64(value[slot.Offset:])))
		} else {
			e.slot(value[slot.Offset:], slot)
		}
	}
}

func (e *saver) slot(b []byte, slot *code.Slot) {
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
		e.pointer(PointerIn(b), false)
	case code.SlotString:
		e.string(PointerIn(b), intIn(b, 1))
	case code.SlotSlice:
		e.slice(Slice{PointerIn(b), intIn(b, 1), intIn(b, 2)})
	case code.SlotInterface:
		e.iface(interfaceIn(b))
	case code.SlotMap:
		e.table(b, slot.Type)
	}
}

// pointer saves p. A slice cannot reach what lies before it, so elements that
// only precede slices are garbage.
func (e *saver) pointer(p Pointer, ofSlice bool) {
	id := p.ID()
	switch {
	case p == 0:
		e.number(savedNil)
		return
	case p.Static():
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

func (e *saver) slice(s Slice) {
	if s.Cap == 0 && s.Start != 0 {
		s.Start = zeroBase
	}
	e.pointer(s.Start, true)
	e.number(uint64(s.Len))
	e.number(uint64(s.Cap))
}

// string saves twice the length, plus one if the text is a chunk.
func (e *saver) string(p Pointer, length int) {
	if p == 0 || e.varies(p) {
		length = 0 // or unsafe code is half-way through making it
	}
	if e.m.image.lenderTypes != nil && length > 0 && e.m.isLent(p) {
		e.number(savedLoan)
		e.pointer(p, true)
		e.number(uint64(length))
		return
	}
	text := e.m.Read(p, length)
	if length > longString && !e.probing && !e.m.Tagged(text) {
		e.number(2*uint64(length) + 1)
		e.out = e.m.saver.chunkOfText(text).Append(e.out)
		return
	}
	e.number(2 * uint64(length))
	if length > 0 {
		e.array(text, e.m.image.ByteType)
	}
}

// chunkOfText names the chunk of a text, and reads a constant only once.
func (e *saver) chunkOfText(text View) chunk.Name {
	o := &e.m.objects[text.owner]
	if len(text.Bytes) != int(o.readable) {
		return e.m.chunks.Name(text.Bytes)
	}
	if o.text != chunk.None {
		return o.text
	}
	name := e.m.chunks.Name(text.Bytes)
	if text.owner&1 == 1 && e.m.image.static(text.owner).readOnly {
		o.text = name
	}
	return name
}

// iface saves 0 for nil, 1 and two pointers, or 2 plus the type and the value.
func (e *saver) iface(i Interface) {
	info := e.m.image.described(i.Descriptor)
	switch {
	case i == Interface{}:
		e.number(0)
	case info == nil || !savedInPlace(info.Type) || i.Data == 0:
		e.number(1)
		e.pointer(i.Descriptor, false)
		e.pointer(i.Data, false)
	case !e.varies(i.Data):
		e.number(2 + uint64(info.ID))
		e.value(e.m.Read(i.Data, info.Size), info.Slots)
	}
}

func (e *saver) table(header []byte, t *code.Type) {
	tb := Map{Memory: &e.m.Memory, Type: t, entry: t.Entry()}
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
func (e *saver) tags(v View, offset, size int) {
	tags := e.m.tagsOf(v.Part(offset, size))
	for i := 0; i < len(tags); {
		if tags[i] == 0 {
			i++
			continue
		}
		length, value := runLength(tags[i:]), e.m.values[tags[i].index()]
		e.number(uint64(offset+i) + 1)
		e.out = append(e.out, byte(tags[i].byte()<<4|length), value.FloatSize|byte(value.Grid)<<4)
		e.out = e.forms.Value(e.out, value.Value)
		e.sawLazy = true
		i += length
	}
}

// Most of a state is plain words. These loops make room first and then call
// nothing, so their variables stay in the processor's registers.

const longestNumber = binary.MaxVarintLen64

// putNumber writes a varint at out[at], where there must be room, and returns its end.
func putNumber(out unsafe.Pointer, at int, n uint64) int {
	for ; n >= 0x80; n >>= 7 {
		*(*byte)(unsafe.Add(out, at)) = byte(n) | 0x80
		at++
	}
	*(*byte)(unsafe.Add(out, at)) = byte(n)
	return at + 1
}

// thread saves the frames of the running thread.
func (e *saver) thread() {
	m := e.m
	e.number(uint64(len(m.frames)))
	for i := 0; i < len(m.frames); i++ {
		if !e.lazy {
			i = e.plainFrames(i)
			if i == len(m.frames) {
				return
			}
		}
		f := &m.frames[i]
		site := m.site(m.image, i)
		e.number(uint64(site.ID))
		if len(site.Live) > 0 {
			e.value(m.stackView(f.base, f.Fn.FrameSize), site.Live)
		}
	}
}

// plainFrames saves frames from the first on, and returns the one that holds more
// than words, or has a new site, or may not fit.
func (e *saver) plainFrames(first int) (next int) {
	frames, out, at := e.m.frames, unsafe.Pointer(unsafe.SliceData(e.out)), len(e.out)
	for next = first; next < len(frames); next++ {
		f := &frames[next]
		site := f.Fn.KnownSite(f.PC, next+1 < len(frames))
		if site == nil || site.Words == nil || at+longestNumber*(1+len(site.Words)) > cap(e.out) {
			break
		}
		at = putNumber(out, at, uint64(site.ID))
		r := e.m.registersAt(f.base)
		for _, offset := range site.Words {
			at = putNumber(out, at, zigzag(*r.uint(offset)))
		}
	}
	e.out = e.out[:at]
	return next
}

// words saves an array of words.
func (e *saver) words(b []byte) {
	const mostAtOnce = 512 * code.Word
	for len(b) > 0 {
		part := b[:min(len(b), mostAtOnce)]
		b, e.out = b[len(part):], slices.Grow(e.out, len(part)/code.Word*longestNumber)
		out, at := unsafe.Pointer(unsafe.SliceData(e.out)), len(e.out)
		for i := 0; i+code.Word <= len(part); i += code.Word {
			at = putNumber(out, at, zigzag(le.Uint64(part[i:i+code.Word])))
		}
		e.out = e.out[:at]
	}
}
