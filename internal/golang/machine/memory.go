package machine

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
)

var le = binary.LittleEndian

// A pointer is an object's number and an offset. Static objects have odd
// numbers and those on the heap even ones; nil points into the empty object 0.
type pointer uint64

// zeroBase is where everything of size zero lives.
const zeroBase = pointer(1 << 32)

func pointerTo(id uint32) pointer      { return pointer(id) << 32 }
func (p pointer) id() uint32           { return uint32(p >> 32) }
func (p pointer) offset() int          { return int(uint32(p)) }
func (p pointer) add(n int) pointer    { return p + pointer(n) }
func (p pointer) static() bool         { return p.id()&1 == 1 }
func pointerIn(b []byte) pointer       { return pointer(le.Uint64(b)) }
func bytesOf(text string) []byte       { return unsafe.Slice(unsafe.StringData(text), len(text)) }
func stringOf(bytes []byte) string     { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }
func intIn(b []byte, word int) int     { return int(le.Uint64(b[word*code.Word:])) }
func putInt(b []byte, word int, n int) { le.PutUint64(b[word*code.Word:], uint64(n)) }

// An object is an array of values of one type. An access beyond readable or
// writable takes the slow path, which is how a static object gets initialised
// on its first use and copied on its first write.
type object struct {
	data     unsafe.Pointer
	readable uint32
	writable uint32
	typ      *code.Type
	extra    *extra

	mark   uint32 // the last walk of the heap that met it
	number uint32 // its place in that walk
	low    uint32 // the first byte that anything can reach
	text   chunk  // its bytes, if they are constant and have been named
}

// extra holds what few objects need.
type extra struct {
	tags  []tag // one a byte
	index mapIndex
	pages *pages
}

func (o *object) bytes() []byte { return unsafe.Slice((*byte)(o.data), o.readable) }

// isShared reports whether an object's memory is the image's, so that its entry
// outlives the state.
func (m *Machine) isShared(id uint32) bool {
	return id&1 == 1 && m.objects[id].data == unsafe.Pointer(unsafe.SliceData(m.image.static(id).data))
}

func (m *Machine) extraOf(id uint32) *extra {
	o := &m.objects[id]
	switch used := len(m.extended); {
	case o.extra != nil:
	case m.isShared(id):
		o.extra = new(extra)
	default:
		if used == len(m.extras) {
			m.extras = append(m.extras, new(extra))
		}
		o.extra, m.extended = m.extras[used], append(m.extended, id)
	}
	return o.extra
}

func (m *Machine) dropExtras() {
	for i, id := range m.extended {
		m.objects[id].extra, *m.extras[i] = nil, extra{}
	}
	m.extended = m.extended[:0]
}

// words returns zeros that last as long as the entry of an object does.
func words[T int32 | tag](m *Machine, id uint32, count int) []T {
	if m.isShared(id) || count == 0 {
		return make([]T, count)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&m.storage(code.AlignUp(4*count, code.Word))[0])), count)
}

const (
	maxObject      = 1<<32 - 1
	maxGoObject    = 1 << 48 // Go's own runtime panics beyond this
	arenaSize      = 1 << 18
	largestArena   = 8 << 20
	objectOverhead = 2 * int64(unsafe.Sizeof(object{}))
)

type heap struct {
	objects []object
	// unguarded is objects, or nil while every write must take the slow path.
	unguarded []object
	end       uint32   // the first even number never used
	free      []uint32 // even numbers below end that a collection freed
	dirty     []uint32 // static objects of which this machine has a copy
	// forgottenLater lists the variables in use that states further on must not read.
	forgottenLater []uint32
	// arena serves small allocations until it is full, so that a short
	// transition costs the host none. Its capacity is whole words.
	arena    []byte
	spilled  int      // bytes that it had no room for
	extras   []*extra // kept from state to state
	extended []uint32 // the objects that have those
	pagePool
	twinning
	packed     []byte // see packCapacities
	allocated  int64
	collectAt  int64
	untilAging int64 // bytes; see ages.go
	epoch      uint32
	// permanent makes new objects static, and lets writes reach the image.
	permanent bool
}

func (m *Machine) resetHeap() {
	m.dropTwins()
	m.dropExtras()
	for _, id := range m.dirty {
		m.showStatic(id)
	}
	if len(m.paged) > 0 {
		m.releasePages()
	}
	for _, id := range m.forgottenLater {
		m.objects[id] = object{}
	}
	m.forgottenLater = m.forgottenLater[:0]
	if m.arena == nil {
		m.arena, m.objects = make([]byte, 0, arenaSize), make([]object, 256)
		m.unguarded = m.objects
	}
	m.dropObjects(2)
	if m.spilled > 0 && cap(m.arena) < largestArena {
		m.arena = make([]byte, 0, min(code.AlignUp(2*cap(m.arena)+2*m.spilled, code.Word), largestArena))
	}
	clear(m.arena)
	m.arena, m.dirty, m.free = m.arena[:0], m.dirty[:0], m.free[:0]
	m.allocated, m.collectAt, m.spilled, m.snapshot.whole = 0, firstCollection, 0, false
}

// dropObjects drops the heap objects from first on.
func (m *Machine) dropObjects(first uint32) {
	for id := first; id < m.end; id += 2 {
		m.objects[id] = object{}
	}
	m.end = first
}

func (m *Machine) entry(id uint32) *object {
	if int(id) >= len(m.objects) {
		m.objects = append(m.objects, make([]object, int(id)+len(m.objects)/4)...)
		if m.evaluation == nil {
			m.unguarded = m.objects
		}
	}
	return &m.objects[id]
}

func (m *Machine) storage(size int) []byte {
	used := len(m.arena)
	if size > (cap(m.arena)-used)/2 {
		m.spilled += size
		return make([]byte, size)
	}
	m.arena = m.arena[:used+code.AlignUp(size, code.Word)]
	return m.arena[used : used+size]
}

// flatten turns arrays into their elements, so that equal objects have equal types.
func flatten(t *code.Type) *code.Type {
	for t.Kind == reflect.Array {
		t = t.Elem()
	}
	return t
}

// allocate returns a new object of count zero values, and its bytes.
func (m *Machine) allocate(t *code.Type, count int) (pointer, []byte) {
	if t.Size == 0 || count == 0 {
		return zeroBase, nil
	}
	size := t.Size * count
	if size > arenaSize || count > arenaSize {
		m.checkAllocation(t, count)
	}
	m.fuel -= int64(size / 32)
	m.untilAging -= int64(size)
	if m.untilAging <= 0 {
		m.ageByAllocation()
	}
	if m.permanent {
		data := make([]byte, size)
		m.countPermanent(size)
		return m.image.addStatic(static{data: data, typ: flatten(t)}), data
	}
	data := m.storage(size)
	id, o := m.newObject(size)
	o.data, o.readable, o.writable, o.typ = unsafe.Pointer(&data[0]), uint32(size), uint32(size), flatten(t)
	return pointerTo(id), data
}

// newObject returns an empty entry, and counts size bytes as allocated.
func (m *Machine) newObject(size int) (uint32, *object) {
	id := m.end
	if last := len(m.free) - 1; last >= 0 {
		id, m.free = m.free[last], m.free[:last]
	} else {
		m.end += 2
	}
	m.allocated += int64(size) + objectOverhead
	if m.allocated > m.collectAt {
		m.pauseSoon()
	}
	return id, m.entry(id)
}

func (m *Machine) checkAllocation(t *code.Type, count int) {
	asked := float64(t.Size) * float64(count)
	if limit := m.image.options.Limits.Allocation; asked > float64(limit) {
		m.refuse(fmt.Sprintf("the program allocates %.0f bytes at once, and the limit is %d", asked, limit), "raise the limit with --max-alloc")
	}
	if asked > maxObject {
		m.refuse(fmt.Sprintf("the program allocates %.0f bytes at once, and odds holds no object of 4 GiB or more", asked), "")
	}
}

// A view is a range of bytes in an object or on the stack. It is four words, the
// most that the Go compiler keeps in registers.
type view struct {
	bytes []byte
	owner uint32 // the object's number, or onStack
	at    uint32 // where the bytes start in their owner
}

const (
	onStack = 0
	nowhere = 1 // bytes of the host's, which are never lazy
)

func hostView(bytes []byte) view { return view{bytes: bytes, owner: nowhere} }

func (v view) part(offset, size int) view {
	return view{v.bytes[offset : offset+size], v.owner, v.at + uint32(offset)}
}

func (m *Machine) stackView(at, size int) view {
	return view{m.stack[at : at+size], onStack, uint32(at)}
}

// read returns size bytes at p, which may be lazy.
func (m *Machine) read(p pointer, size int) view {
	if size == 0 {
		return hostView(nil)
	}
	id, at := p.id(), p.offset()
	if int(id) >= len(m.objects) || size < 0 || at+size > int(m.objects[id].readable) {
		m.fault(p, size, false)
	}
	return view{m.objects[id].bytes()[at : at+size], id, uint32(at)}
}

// writable returns size bytes at p that may be changed.
func (m *Machine) writable(p pointer, size int) view {
	if id := p.id(); size != 0 && (int(id) >= len(m.objects) || p.offset()+size > int(m.objects[id].writable)) {
		m.fault(p, size, true)
	}
	v := m.read(p, size)
	if m.evaluation != nil && size > 0 {
		m.remember(v)
	}
	return v
}

// overwrite returns size bytes at p for the caller to fill with concrete data.
func (m *Machine) overwrite(p pointer, size int) []byte {
	v := m.writable(p, size)
	m.untag(v)
	return v.bytes
}

// load returns size concrete bytes at p.
func (m *Machine) load(p pointer, size int) []byte { return m.concrete(m.read(p, size)) }

func (m *Machine) loadPointer(p pointer) pointer { return pointerIn(m.load(p, code.Word)) }

func (m *Machine) storePointer(p, value pointer) {
	le.PutUint64(m.overwrite(p, code.Word), uint64(value))
}

// copy copies src to the start of dst, lazy bytes included.
func (m *Machine) copy(dst, src view) {
	copy(dst.bytes, src.bytes)
	m.fuel -= int64(len(src.bytes) / 32)
	if m.careful {
		m.copyTags(dst.part(0, len(src.bytes)), src)
	}
}

const writesToConstant = "the program uses package unsafe to write to a constant"

// fault makes an access possible, or else panics or refuses.
func (m *Machine) fault(p pointer, size int, write bool) {
	if t := m.twins[p.id()]; t != nil {
		m.faultTwin(t, p, size, write)
	} else {
		m.faultObject(p, size, write)
	}
}

func (m *Machine) faultObject(p pointer, size int, write bool) {
	id := p.id()
	if id == 0 {
		m.panicNil()
	}
	if p.static() && int(id/2) < len(m.image.statics) {
		if m.entry(id).typ == nil {
			m.mapStatic(id)
		}
		if o := &m.objects[id]; write && o.writable == 0 && o.pages() == nil {
			m.ownStatic(id)
		}
	}
	if int(id) >= len(m.objects) || size < 0 || p.offset()+size > int(m.objects[id].readable) {
		m.refuse("the program uses package unsafe to reach outside an object", "")
	}
	if o := &m.objects[id]; write && o.pages() != nil {
		o.pages().write(o, p.offset(), size)
	} else if write && o.text != noChunk {
		m.refuse(writesToConstant, "")
	}
}

// mapStatic makes a static object readable.
func (m *Machine) mapStatic(id uint32) {
	if s := m.image.static(id); s.global != nil && (s.data == nil || s.unknown != nil) {
		m.prepareVariable(id)
	} else if s.describes != nil && s.data == nil {
		m.describe(s.describes)
	}
	m.showStatic(id)
}

// showStatic makes an object's entry show what the image has.
func (m *Machine) showStatic(id uint32) {
	s := m.image.static(id)
	*m.entry(id) = object{data: unsafe.Pointer(unsafe.SliceData(s.data)), readable: uint32(len(s.data)), typ: s.typ}
}

// ownStatic makes a static object writable.
func (m *Machine) ownStatic(id uint32) {
	s, o := m.image.static(id), &m.objects[id]
	switch {
	case s.readOnly:
		m.refuse(writesToConstant, "")
	case m.permanent:
	case len(s.data) >= pagedFrom:
		m.revert(m.ownPages(id))
		return
	case len(s.data) > 0:
		own := m.storage(len(s.data))
		copy(own, s.data)
		o.data, o.extra = unsafe.Pointer(&own[0]), nil
		m.dirty = append(m.dirty, id)
	}
	o.writable = o.readable
}

// newString returns a string that holds a copy of text.
func (m *Machine) newString(text []byte) pointer {
	switch len(text) {
	case 0:
		return 0
	case 1:
		return m.image.alphabet.add(int(text[0]))
	}
	p, data := m.allocate(m.image.byteType, len(text))
	copy(data, text)
	return p
}

// text returns the concrete bytes of the string or byte slice in header.
func (m *Machine) text(header []byte) []byte { return m.load(pointerIn(header), intIn(header, 1)) }
