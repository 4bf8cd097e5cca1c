package machine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"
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

// A saver writes the state of a machine as bytes.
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
	working    bool // goroutines keep their numbers
	// probing writes long strings in place and every owned static object, for a
	// state that will only be compared.
	probing bool
	forms   lazy.Encoder
}

func (s *saver) init(m *Machine) {
	s.m = m
	s.forms.Handle = func(buf []byte, handle uint64) []byte {
		s.out = buf
		s.pointer(Pointer(handle), false)
		return s.out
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
	if m.hasOnlyFrames() {
		if saved, next := m.appendPlainFrames(append(buf, savedShared, 0, byte(len(m.frames))), 0); next == len(m.frames) && len(saved) < foldedFrom {
			return append(saved, 0)
		}
	}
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

// hasOnlyFrames reports whether a few frames are all that the state holds, as in a random walk.
func (m *Machine) hasOnlyFrames() bool {
	return m.end == 2 && len(m.dirty)+len(m.events)+len(m.levels) == 0 && len(m.frames) < 0x80 && m.stop == Branched &&
		!m.hasLazy && !m.concurrent() && !m.image.startedTimer && len(m.twins) == 0
}

// SaveWorking is Save for a state that is not the chain's: it keeps the draw in
// focus, and the trace.
func (m *Machine) SaveWorking(buf []byte) []byte {
	return m.saver.save(buf, saveFocus|saveTrace|saveShared)
}

// SaveTraced is Save for a state that keeps the trace, and is soon forgotten.
func (m *Machine) SaveTraced(buf []byte) []byte { return m.saver.save(buf, saveTrace) }

func (s *saver) save(buf []byte, mode saveMode) []byte {
	s.m.checking = false
	s.m.settle()
	if len(s.m.twins) > 0 {
		s.m.liftGuards()
		defer s.m.guardTwins()
	}
	if s.m.image.startedTimer {
		s.m.timers().dropAbandonedTimers()
	}
	if len(s.m.dirty) > 1 {
		slices.Sort(s.m.dirty)
	}
	if s.m.concurrent() && mode&(saveProbe|saveTrace) == 0 {
		s.m.sortGoroutines()
	}
	s.sharing, s.comparing, s.working = mode&saveShared != 0, false, mode&saveTrace != 0
	s.firstEpoch, s.lazy, s.probing, s.tracing = s.m.nextEpoch(), s.m.hasLazy, mode&saveProbe != 0, mode&saveTrace != 0 && s.m.trace != 0
	for {
		s.out, s.queue, s.again, s.sawLazy = buf, s.queue[:0], false, false
		if s.lazy {
			s.forms.Reset(s.m.space, mode&saveFocus != 0)
		}
		s.state()
		if !s.again && s.lazy == s.sawLazy {
			return s.out
		}
		s.lazy = s.lazy && (s.sawLazy || s.again)
		s.m.epoch++
	}
}

func (s *saver) number(n uint64) {
	for ; n >= 0x80; n >>= 7 {
		s.out = append(s.out, byte(n)|0x80)
	}
	s.out = append(s.out, byte(n))
}

func (s *saver) state() {
	m, start := s.m, len(s.out)
	header := arith.Truth(s.lazy)*savedLazy | arith.Truth(m.stop == Observed)*savedObserved | arith.Truth(s.tracing)*savedTrace | arith.Truth(s.sharing)*savedShared
	if len(m.events)+len(m.levels) == 0 {
		s.out = append(s.out, byte(header), 0)
	} else {
		s.out = appendObservation(append(s.out, byte(header)), m.events, m.levels)
	}
	if m.concurrent() {
		s.goroutines()
	} else {
		s.thread()
	}
	for _, id := range m.dirty {
		s.changedStatic(id)
	}
	s.number(0)
	if len(s.queue) > 0 {
		s.objects(0)
	}
	if len(m.twins) > 0 && s.twins() {
		s.out[start] |= savedTwins
	}
	if m.concurrent() {
		s.accesses()
	}
	if s.lazy {
		s.out = s.forms.Coupling(s.out)
	}
	if done := len(s.queue); s.tracing { // last, so that the rest is numbered as without it
		s.pointer(m.trace, false)
		s.objects(done)
		if s.lazy {
			s.out = s.forms.History(s.out)
		}
	}
}

func (s *saver) objects(first int) {
	for i := first; i < len(s.queue); i++ {
		o := &s.m.objects[s.queue[i]]
		if t := o.typ; t.Pointers && int(o.readable) == t.Size && o.low == 0 && !s.lazy { // as most are
			s.slots(o.bytes(), t.Slots)
		} else if v := (View{o.bytes()[o.low:], s.queue[i], o.low}); s.sharing && savedAsTree(o.typ, len(v.Bytes)) {
			s.tree(o, v)
		} else {
			s.array(v, o.typ)
		}
	}
}

// changedStatic saves a static object unless it is as the image has it.
func (s *saver) changedStatic(id uint32) {
	o, original := &s.m.objects[id], s.m.image.static(id).data
	current, t := View{Bytes: o.bytes(), owner: id}, o.typ
	if p := o.pages(); p != nil && s.sharing {
		s.changedPages(p)
		return
	}
	if (!t.Pointers || !s.probing) && !s.m.Tagged(current) && bytes.Equal(current.Bytes, original) {
		return
	}
	start := len(s.out)
	s.number(uint64(id))
	body := len(s.out)
	s.array(current, t)
	if s.probing {
		return
	}
	if original := s.original(id); bytes.Equal(s.out[body:], original) {
		s.out = s.out[:start]
	}
}

// original returns the saved form of a static object as the image has it, or
// nothing if that is not alike in every state.
func (s *saver) original(id uint32) []byte {
	im, end := s.m.image, len(s.out)
	if missing := int(id/2) + 1 - len(s.originals); missing > 0 {
		s.originals = append(s.originals, make([]original, missing)...)
	}
	known := &s.originals[id/2]
	if known.version != im.version || known.lazy != s.lazy {
		s.comparing, s.unlike = true, false
		s.array(hostView(im.static(id).data), im.static(id).typ)
		s.comparing = false
		if s.unlike {
			s.out = s.out[:end]
		}
		*known = original{append(known.saved[:0], s.out[end:]...), im.version, s.lazy}
		s.out = s.out[:end]
	}
	return known.saved
}

// varies reports whether what the image has at p, which is saved in place, cannot be compared.
func (s *saver) varies(p Pointer) bool {
	if s.comparing && p.Static() && s.m.image.static(p.ID()).heldLazy {
		s.unlike = true
		return true
	}
	return false
}

type original struct {
	saved   []byte
	version int
	lazy    bool
}

func (s *saver) value(v View, slots []code.Slot) {
	s.slots(v.Bytes, slots)
	if s.lazy {
		for _, slot := range slots {
			s.tags(v, slot.Offset, slot.Size)
		}
		s.number(0)
	}
}

func (s *saver) array(v View, elem *code.Type) {
	s.repeat(v.Bytes, elem)
	s.allTags(v)
}

func (s *saver) allTags(v View) {
	if s.lazy {
		s.tags(v, 0, len(v.Bytes))
		s.number(0)
	}
}

func zigzag(word uint64) uint64 { return word<<1 ^ uint64(int64(word)>>63) }

func (s *saver) repeat(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 0:
	case len(b) >= sparseArray && !elem.Pointers:
		s.sparse(b, elem)
	default:
		s.dense(b, elem)
	}
}

func isWord(t *code.Type) bool {
	return t.Size == code.Word && len(t.Slots) == 1 && t.Slots[0].Kind == code.SlotWord
}

func (s *saver) dense(b []byte, elem *code.Type) {
	switch {
	case elem.Size == 1:
		s.out = append(s.out, b...)
	case isWord(elem):
		s.words(b)
	default:
		for ; len(b) > 0; b = b[elem.Size:] {
			s.slots(b, elem.Slots)
		}
	}
}

// An array of sparseArray bytes or more is cut into blocks, and only those that
// are not all zero are saved.
const sparseArray = 1024

func blockSize(elem *code.Type) int { return max(1, 128/elem.Size) * elem.Size }

func (s *saver) sparse(b []byte, elem *code.Type) {
	skipped := uint64(0)
	for block := range slices.Chunk(b, blockSize(elem)) {
		skipped++
		if isZero(block) {
			continue
		}
		start := len(s.out)
		s.number(skipped)
		body := len(s.out)
		s.dense(block, elem)
		if isZero(s.out[body:]) { // only padding was set
			s.out = s.out[:start]
		} else {
			skipped = 0
		}
	}
	s.number(0)
}

func isZero(b []byte) bool { return len(b) == 0 || b[0] == 0 && bytes.Equal(b[1:], b[:len(b)-1]) }

func (s *saver) slots(value []byte, slots []code.Slot) {
	for i := range slots {
		switch slot := &slots[i]; slot.Kind {
		case code.SlotWord:
			s.number(zigzag(le.Uint64(value[slot.Offset:])))
		case code.SlotPointer:
			s.pointer(PointerIn(value[slot.Offset:]), false)
		default:
			s.slot(value[slot.Offset:], slot)
		}
	}
}

func (s *saver) slot(b []byte, slot *code.Slot) {
	switch slot.Kind {
	case code.SlotByte:
		s.out = append(s.out, b[0])
	case code.SlotUint16:
		s.number(uint64(le.Uint16(b)))
	case code.SlotUint32:
		s.number(uint64(le.Uint32(b)))
	case code.SlotRepeat:
		s.repeat(b[:slot.Size], slot.Type)
	case code.SlotString:
		s.string(PointerIn(b), intIn(b, 1))
	case code.SlotSlice:
		s.slice(Slice{PointerIn(b), intIn(b, 1), intIn(b, 2)})
	case code.SlotInterface:
		s.iface(interfaceIn(b))
	case code.SlotMap:
		s.mapValue(b, slot.Type)
	}
}

// pointer saves p. A slice cannot reach what lies before it, so elements that
// only precede slices are garbage.
func (s *saver) pointer(p Pointer, ofSlice bool) {
	id := p.ID()
	switch {
	case p == 0:
		s.number(savedNil)
		return
	case p.Static():
		if s.changed != nil && slices.Contains(s.m.dirty, id) && !slices.Contains(s.changed, id) {
			s.changed = append(s.changed, id)
		}
		s.number(uint64(id))
		s.number(uint64(p.offset()))
		return
	case id == 0 || id >= s.m.end || p.offset() > int(s.m.objects[id].readable) || s.m.objects[id].typ == nil:
		s.number(savedWild)
		s.number(uint64(p))
		return
	}
	o, low := &s.m.objects[id], uint32(0)
	if at := uint32(p); ofSlice && at > 0 && at < o.readable {
		low = at - at%uint32(o.typ.Size)
	}
	if o.mark < s.firstEpoch || low < o.low {
		o.low, s.again = low, s.again || o.mark == s.m.epoch
	}
	out := s.out
	if o.mark == s.m.epoch {
		out = binary.AppendUvarint(out, savedObject+2*uint64(o.number))
	} else {
		o.mark, o.number = s.m.epoch, uint32(len(s.queue))
		s.queue = append(s.queue, id)
		out = binary.AppendUvarint(binary.AppendUvarint(append(out, savedNewObject), uint64(o.typ.ID)), uint64(o.readable-o.low))
	}
	s.out = binary.AppendUvarint(out, uint64(uint32(p)-o.low))
}

func (s *saver) slice(slice Slice) {
	if slice.Cap == 0 && slice.Start != 0 {
		slice.Start = zeroBase
	}
	s.pointer(slice.Start, true)
	s.number(uint64(slice.Len))
	s.number(uint64(slice.Cap))
}

// string saves twice the length, plus one if the text is a chunk.
func (s *saver) string(p Pointer, length int) {
	if p == 0 || s.varies(p) {
		length = 0 // or unsafe code is half-way through making it
	}
	if s.m.image.lenderTypes != nil && length > 0 && s.m.isLent(p) {
		s.number(savedLoan)
		s.pointer(p, true)
		s.number(uint64(length))
		return
	}
	text := s.m.Read(p, length)
	if length > longString && !s.probing && !s.m.Tagged(text) {
		s.number(2*uint64(length) + 1)
		s.out = s.m.saver.chunkOfText(text).Append(s.out)
		return
	}
	s.number(2 * uint64(length))
	if length > 0 {
		s.array(text, s.m.image.ByteType)
	}
}

// chunkOfText names the chunk of a text, and reads a constant only once.
func (s *saver) chunkOfText(text View) chunk.Name {
	o := &s.m.objects[text.owner]
	if len(text.Bytes) != int(o.readable) {
		return s.m.chunks.Name(text.Bytes)
	}
	if o.text != chunk.None {
		return o.text
	}
	name := s.m.chunks.Name(text.Bytes)
	if text.owner&1 == 1 && s.m.image.static(text.owner).readOnly {
		o.text = name
	}
	return name
}

// iface saves 0 for nil, 1 and two pointers, or 2 plus the type and the value.
func (s *saver) iface(i Interface) {
	info := s.m.image.described(i.Descriptor)
	switch {
	case i == Interface{}:
		s.number(0)
	case info == nil || !savedInPlace(info.Type) || i.Data == 0:
		s.number(1)
		s.pointer(i.Descriptor, false)
		s.pointer(i.Data, false)
	case !s.varies(i.Data):
		s.number(2 + uint64(info.ID))
		s.value(s.m.Read(i.Data, info.Size), info.Slots)
	}
}

func (s *saver) mapValue(header []byte, t *code.Type) {
	tb := Map{Memory: &s.m.Memory, Type: t, entry: t.Entry()}
	tb.readHeader(header)
	if s.varies(tb.entries) {
		return
	}
	s.number(uint64(tb.count))
	s.order = tb.sorted(s.order[:0], false)
	if s.lazy {
		s.number(arith.Truth(tb.holdsLazyKey(s.order)))
	}
	slots := s.m.image.Options.MapOrder == RuntimeOrder
	if slots {
		s.number(arith.Truth(tb.hashed))
	}
	for _, i := range s.order {
		entry := tb.at(int(i))
		s.value(entry, pairSlots(tb.entry))
		if slots && !tb.hashed {
			s.out = append(s.out, *tb.flag(entry))
		}
	}
}

// pairSlots returns the slots of a map's entry without its flag.
func pairSlots(entry *code.Type) []code.Slot { return entry.Slots[:len(entry.Slots)-1] }

// tags saves each run of lazy bytes in a part of v: where it starts (plus one),
// which bytes of the value it holds, and the value.
func (s *saver) tags(v View, offset, size int) {
	tags := s.m.tagsOf(v.Part(offset, size))
	for i := 0; i < len(tags); {
		if tags[i] == 0 {
			i++
			continue
		}
		length, value := runLength(tags[i:]), s.m.values[tags[i].index()]
		s.number(uint64(offset+i) + 1)
		s.out = append(s.out, byte(tags[i].byte()<<4|length), value.FloatSize|byte(value.Grid)<<4)
		s.out = s.forms.Value(s.out, value.Value)
		s.sawLazy = true
		i += length
	}
}

// Most of a state is plain words. These loops make room first and then call
// nothing, so their variables stay in the processor's registers.

const longestNumber = binary.MaxVarintLen64

// putNumber writes a varint at out, where there must be room for it and one byte more, and returns its end.
func putNumber(out unsafe.Pointer, n uint64) unsafe.Pointer {
	for ; n >= 0x80; n >>= 7 {
		*(*byte)(out) = byte(n) | 0x80
		out = unsafe.Add(out, 1)
	}
	*(*byte)(out) = byte(n)
	return unsafe.Add(out, 1)
}

// thread saves the frames of the running thread.
func (s *saver) thread() {
	m := s.m
	s.number(uint64(len(m.frames)))
	for i := 0; i < len(m.frames); i++ {
		if !s.lazy {
			s.out, i = m.appendPlainFrames(s.out, i)
			if i == len(m.frames) {
				return
			}
		}
		f := &m.frames[i]
		site := m.site(m.image, i)
		s.number(uint64(site.ID))
		if len(site.Live) > 0 {
			s.value(m.stackView(f.base, f.Fn.FrameSize), site.Live)
		}
	}
}

// appendPlainFrames saves frames from the first on, and returns the one that holds more
// than words, or has a new site, or may not fit.
func (t *thread) appendPlainFrames(buf []byte, first int) (_ []byte, next int) {
	if len(buf) == cap(buf) {
		return buf, first
	}
	start := unsafe.Pointer(unsafe.SliceData(buf))
	out, room := unsafe.Add(start, len(buf)), (cap(buf)-len(buf)-1)/longestNumber
	frames := t.frames[first:]
	for ; len(frames) > 0; frames = frames[1:] {
		site := frames[0].Fn.KnownSite(frames[0].PC, len(frames) > 1)
		if site == nil || site.Words == nil || len(site.Words) >= room {
			break
		}
		room -= 1 + len(site.Words)
		out = putNumber(out, uint64(site.ID))
		for _, offset := range site.Words {
			out = putNumber(out, zigzag(*t.registersAt(frames[0].base).uint(offset)))
		}
	}
	return buf[:uintptr(out)-uintptr(start)], len(t.frames) - len(frames)
}

// words saves an array of words.
func (s *saver) words(b []byte) {
	const mostAtOnce = 512 * code.Word
	for len(b) > 0 {
		part := b[:min(len(b), mostAtOnce)]
		b, s.out = b[len(part):], slices.Grow(s.out, len(part)/code.Word*longestNumber+1)
		start := unsafe.Pointer(unsafe.SliceData(s.out))
		out := unsafe.Add(start, len(s.out))
		for _, word := range unsafe.Slice((*uint64)(unsafe.Pointer(&part[0])), len(part)/code.Word) {
			out = putNumber(out, zigzag(word))
		}
		s.out = s.out[:uintptr(out)-uintptr(start)]
	}
}

// Variables yields each live variable of the user's that has a name, with bytes
// that are equal when all that it reaches is. They are good until the next one.
func (m *Machine) Variables() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		defer m.switchTo(m.current)
		for i := range max(1, len(m.all)) {
			m.switchTo(i)
			if !m.yieldLocals(yield) {
				return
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

func (m *Machine) yieldLocals(yield func(string, []byte) bool) bool {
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
				return false
			}
		}
	}
	return true
}

// fingerprint saves one value with the heap that it reaches, and the changed
// static objects that those point to.
func (s *saver) fingerprint(v View, slots []code.Slot) []byte {
	s.firstEpoch, s.lazy, s.probing = s.m.nextEpoch(), s.m.hasLazy, true
	s.out, s.queue, s.changed = s.m.scratch[:0], s.queue[:0], []uint32{}
	s.sharing, s.comparing = false, false
	s.forms.Reset(s.m.space, false)
	s.value(v, slots)
	for objects, statics := 0, 0; objects < len(s.queue) || statics < len(s.changed); objects = len(s.queue) {
		for ; statics < len(s.changed); statics++ {
			s.changedStatic(s.changed[statics])
		}
		s.objects(objects)
	}
	s.m.scratch, s.changed = s.out, nil
	return s.out
}
