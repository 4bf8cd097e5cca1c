package machine

import (
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
)

// A large object is cut into pages, and the machine notes which it writes to. Its
// memory outlives the state, so that saving it and restoring the next cost only
// the pages that differ. One without pointers is saved as a tree of chunks. A
// static one with pointers is saved as the pages that differ from the image.
const (
	pagedFrom = 2048 // bytes
	pageSize  = 256
	// overhang is how far a slot can reach into the next page.
	overhang = 3 * code.Word
)

type pages struct {
	extra extra // of the object that has them
	shape pagesShape
	data  []byte

	touched   []int32
	isTouched []bool
	faults    int

	// tree holds the chunk of each page, then of each fanOut of those, and so on
	// up to the root. It is true of the pages that have not been touched.
	tree [][]chunk

	edition  int   // of the image that a static object was copied from
	original chunk // the root that it has there
}

// A pagesShape says which objects can use the same memory.
type pagesShape struct {
	typ    *code.Type
	size   int
	static uint32 // or 0
}

// pagePool keeps the memory of large objects between states.
type pagePool struct {
	paged      []*pages // in use
	pagedBytes int64
	idle       map[pagesShape][]*pages
	idleBytes  int64
}

func (o *object) pages() *pages {
	if o.extra == nil {
		return nil
	}
	return o.extra.pages
}

func (p *pages) count() int { return (len(p.data) + pageSize - 1) / pageSize }

// span returns the bytes of a page. They are counted from the end, since the
// start of an array may become garbage.
func (p *pages) span(page int32) (from, to int) {
	to = len(p.data) - int(page)*pageSize
	return max(0, to-pageSize), to
}

func (p *pages) touchPage(page int32) {
	if !p.isTouched[page] {
		p.isTouched[page], p.touched = true, append(p.touched, page)
	}
}

func (p *pages) touch(from, to int) {
	last := len(p.data) - 1
	for page := (last - min(to-1, last)) / pageSize; page <= (last-max(from, 0))/pageSize; page++ {
		p.touchPage(int32(page))
	}
}

func (p *pages) untouch() {
	for _, page := range p.touched {
		p.isTouched[page] = false
	}
	p.touched, p.faults = p.touched[:0], 0
}

// write notes a write to a paged object. After many, it lets exec write anywhere.
func (p *pages) write(o *object, at, size int) {
	p.faults++
	if p.faults > 4*p.count() {
		at, size, o.writable = 0, len(p.data), o.readable
	}
	if p.shape.typ.Pointers { // a slot belongs to the page where it starts
		at, size = at-overhang, size+overhang
	}
	p.touch(at, at+size)
}

// acquire returns memory of the given shape, with whatever it last held.
func (m *Machine) acquire(shape pagesShape) *pages {
	var p *pages
	if idle := m.idle[shape]; len(idle) > 0 {
		p, m.idle[shape] = idle[len(idle)-1], idle[:len(idle)-1]
		m.idleBytes -= int64(shape.size)
	} else {
		p = new(pages)
		p.cover(make([]byte, shape.size), shape)
	}
	p.extra = extra{pages: p}
	m.paged, m.pagedBytes = append(m.paged, p), m.pagedBytes+int64(shape.size)
	return p
}

// cover makes p the pages of data, with the tree of an object of zeros.
func (p *pages) cover(data []byte, shape pagesShape) {
	p.untouch()
	p.data, p.shape = data, shape
	p.isTouched = zeroed(p.isTouched, p.count())
	if !shape.typ.Pointers {
		p.clearTree()
	}
}

func zeroed[T bool | chunk](list []T, length int) []T { return append(list[:0], make([]T, length)...) }

// releasePages puts the memory of the large objects aside, for the same requests
// to get it again.
func (m *Machine) releasePages() {
	if m.idle == nil || m.idleBytes > 2*m.pagedBytes+16<<20 {
		m.idle, m.idleBytes = map[pagesShape][]*pages{}, 0
	}
	for i := len(m.paged) - 1; i >= 0; i-- {
		p := m.paged[i]
		m.idle[p.shape], m.paged[i] = append(m.idle[p.shape], p), nil
	}
	m.paged, m.idleBytes, m.pagedBytes = m.paged[:0], m.idleBytes+m.pagedBytes, 0
}

// attach makes p the memory of an object, whose every write then takes the slow path.
func (p *pages) attach(o *object) {
	*o = object{data: unsafe.Pointer(&p.data[0]), readable: uint32(len(p.data)), typ: p.shape.typ, extra: &p.extra}
}

// ownPages gives the machine its own memory for a large static object. The caller
// must revert it, or else make it become something.
func (m *Machine) ownPages(id uint32) *pages {
	s := m.image.static(id)
	p := m.acquire(pagesShape{s.typ, len(s.data), id})
	if p.edition != m.image.edition {
		copy(p.data, s.data)
		p.edition = m.image.edition
		if !s.typ.Pointers {
			p.touch(0, len(p.data))
			p.original = m.root(p)
		}
		p.untouch()
	}
	p.attach(m.entry(id))
	m.dirty = append(m.dirty, id)
	return p
}

// revert makes a static object as the image has it.
func (m *Machine) revert(p *pages) {
	if !p.shape.typ.Pointers {
		m.become(p, p.original)
		return
	}
	original := m.image.static(p.shape.static).data
	for _, page := range p.touched {
		from, to := p.span(page)
		copy(p.data[from:to], original[from:to])
	}
	p.untouch()
}

// pageSlots lists the slots that start in a page. They are good until the next call.
func (m *Machine) pageSlots(p *pages, page int32) []code.Slot {
	from, to := p.span(page)
	m.slotList = code.AppendSlotsBetween(m.slotList[:0], code.Slot{Size: len(p.data), Kind: code.SlotRepeat, Type: p.shape.typ}, from, to)
	return m.slotList
}
