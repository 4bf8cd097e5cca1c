package machine

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/odds/odds/internal/code"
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
}

// extra holds what few objects need.
type extra struct {
	tags  []tag // one a byte
	index mapIndex
}

func (o *object) bytes() []byte { return unsafe.Slice((*byte)(o.data), o.readable) }

func (o *object) extras() *extra {
	if o.extra == nil {
		o.extra = &extra{}
	}
	return o.extra
}

const (
	maxObject      = 1<<32 - 1
	maxGoObject    = 1 << 48 // Go's own runtime panics beyond this
	arenaSize      = 1 << 18
	objectOverhead = 2 * int64(unsafe.Sizeof(object{}))
)

type heap struct {
	objects []object
	// unguarded is objects, or nil while every write must take the slow path.
	unguarded []object
	end       uint32   // the first even number never used
	free      []uint32 // even numbers below end that a collection freed
	dirty     []uint32 // static objects of which this machine has a copy
	// arena serves small allocations until it is full, so that a short
	// transition costs the host none.
	arena     []byte
	allocated int64
	collectAt int64
	epoch     uint32
	// permanent makes new objects static, and lets writes reach the image.
	permanent bool
}

func (m *Machine) resetHeap() {
	for _, id := range m.dirty {
		m.objects[id] = object{}
	}
	if m.arena == nil {
		m.arena, m.objects = make([]byte, 0, arenaSize), make([]object, 256)
		m.unguarded = m.objects
	}
	for id := uint32(2); id < m.end; id += 2 {
		m.objects[id] = object{}
	}
	clear(m.arena)
	m.arena, m.dirty, m.free = m.arena[:0], m.dirty[:0], m.free[:0]
	m.end, m.allocated, m.collectAt = 2, 0, firstCollection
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
	if m.permanent {
		data := make([]byte, size)
		m.countPermanent(size)
		return m.image.addStatic(static{data: data, typ: flatten(t)}), data
	}
	id := m.end
	if last := len(m.free) - 1; last >= 0 {
		id, m.free = m.free[last], m.free[:last]
	} else {
		m.end += 2
	}
	data, o := m.storage(size), m.entry(id)
	o.data, o.readable, o.writable, o.typ = unsafe.Pointer(&data[0]), uint32(size), uint32(size), flatten(t)
	if m.allocated += int64(size) + objectOverhead; m.allocated > m.collectAt {
		m.pauseSoon()
	}
	return pointerTo(id), data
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

// fault makes an access possible, or else panics or refuses.
func (m *Machine) fault(p pointer, size int, write bool) {
	id := p.id()
	if id == 0 {
		m.panicNil()
	}
	if p.static() && int(id/2) < len(m.image.statics) {
		if m.entry(id).typ == nil {
			m.mapStatic(id)
		}
		if write && m.objects[id].writable == 0 {
			m.ownStatic(id)
		}
	}
	if int(id) >= len(m.objects) || size < 0 || p.offset()+size > int(m.objects[id].readable) {
		m.refuse("the program uses package unsafe to reach outside an object", "")
	}
}

// mapStatic makes a static object readable.
func (m *Machine) mapStatic(id uint32) {
	if s := m.image.static(id); s.global != nil {
		m.prepareVariable(id)
	} else if s.describes != nil && s.data == nil {
		m.describe(s.describes)
	}
	s := m.image.static(id)
	*m.entry(id) = object{data: unsafe.Pointer(unsafe.SliceData(s.data)), readable: uint32(len(s.data)), typ: s.typ}
}

// ownStatic makes a static object writable.
func (m *Machine) ownStatic(id uint32) {
	s, o := m.image.static(id), &m.objects[id]
	switch {
	case s.readOnly:
		m.refuse("the program uses package unsafe to write to a constant", "")
	case !m.permanent && len(s.data) > 0:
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
