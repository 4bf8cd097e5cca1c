package machine

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine/chunk"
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
	tree [][]chunk.Name

	version  int        // of the image that a static object was copied from
	original chunk.Name // the root that it has there
}

// A pagesShape says which objects can use the same memory.
type pagesShape struct {
	typ    *code.Type
	size   int
	static uint32 // or 0
}

// pager keeps the memory of large objects between states, and turns it into chunks and back.
type pager struct {
	chunks chunk.Cache

	paged      []*pages // in use
	pagedBytes int64
	idle       map[pagesShape][]*pages
	idleBytes  int64

	// A page is saved or restored in the middle of a state. It has no pointers, so these need no machine.
	pageSaver    saver
	pageRestorer restorer
	slotList     []code.Slot
	changedNodes []int32
}

func (o *object) pages() *pages {
	if o.extra == nil {
		return nil
	}
	return o.extra.pages
}

func (p *pages) count() int { return (len(p.data) + pageSize - 1) / pageSize }

// extent returns the bytes of a page. They are counted from the end, since the
// start of an array may become garbage.
func (p *pages) extent(page int32) (from, to int) {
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
func (pg *pager) acquire(shape pagesShape) *pages {
	var p *pages
	if idle := pg.idle[shape]; len(idle) > 0 {
		p, pg.idle[shape] = idle[len(idle)-1], idle[:len(idle)-1]
		pg.idleBytes -= int64(shape.size)
	} else {
		p = new(pages)
		p.cover(make([]byte, shape.size), shape)
	}
	p.extra = extra{pages: p}
	pg.paged, pg.pagedBytes = append(pg.paged, p), pg.pagedBytes+int64(shape.size)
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

func zeroed[T bool | chunk.Name](list []T, length int) []T {
	return append(list[:0], make([]T, length)...)
}

// releasePages puts the memory of the large objects aside, for the same requests
// to get it again.
func (pg *pager) releasePages() {
	if pg.idle == nil || pg.idleBytes > 2*pg.pagedBytes+16<<20 {
		pg.idle, pg.idleBytes = map[pagesShape][]*pages{}, 0
	}
	for i := len(pg.paged) - 1; i >= 0; i-- {
		p := pg.paged[i]
		pg.idle[p.shape], pg.paged[i] = append(pg.idle[p.shape], p), nil
	}
	pg.paged, pg.idleBytes, pg.pagedBytes = pg.paged[:0], pg.idleBytes+pg.pagedBytes, 0
}

// attach makes p the memory of an object, whose every write then takes the slow path.
func (p *pages) attach(o *object) {
	*o = object{data: unsafe.Pointer(&p.data[0]), readable: uint32(len(p.data)), typ: p.shape.typ, extra: &p.extra}
}

// ownPages gives the machine its own memory for a large static object. The caller
// must revert it, or else make it become something.
func (h *heap) ownPages(id uint32) *pages {
	s := h.image.static(id)
	p := h.acquire(pagesShape{s.typ, len(s.data), id})
	if p.version != h.image.version {
		copy(p.data, s.data)
		p.version = h.image.version
		if !s.typ.Pointers {
			p.touch(0, len(p.data))
			p.original = h.root(p)
		}
		p.untouch()
	}
	p.attach(h.entry(id))
	h.dirty = append(h.dirty, id)
	return p
}

// revert makes a static object as the image has it.
func (h *heap) revert(p *pages) {
	if !p.shape.typ.Pointers {
		h.become(p, p.original)
		return
	}
	original := h.image.static(p.shape.static).data
	for _, page := range p.touched {
		from, to := p.extent(page)
		copy(p.data[from:to], original[from:to])
	}
	p.untouch()
}

// pageSlots lists the slots that start in a page. They are good until the next call.
func (pg *pager) pageSlots(p *pages, page int32) []code.Slot {
	from, to := p.extent(page)
	pg.slotList = code.AppendSlotsBetween(pg.slotList[:0], code.Slot{Size: len(p.data), Kind: code.SlotRepeat, Type: p.shape.typ}, from, to)
	return pg.slotList
}

// fanOut is how many names a node of a tree holds. A page or a node that is all
// zeros is chunk.None.
const fanOut = 16

// savedAsTree reports whether a state that shares chunks holds only the root of such an object.
func savedAsTree(t *code.Type, size int) bool { return size >= pagedFrom && !t.Pointers }

func (p *pages) clearTree() {
	p.tree = p.tree[:0]
	for width := p.count(); ; width = (width + fanOut - 1) / fanOut {
		depth := len(p.tree)
		p.tree = slices.Grow(p.tree, 1)[:depth+1]
		p.tree[depth] = zeroed(p.tree[depth], width)
		if width == 1 {
			return
		}
	}
}

func (pg *pager) chunkUnlessZero(data []byte) chunk.Name {
	if isZero(data) {
		return chunk.None
	}
	return pg.chunks.Name(data)
}

// root brings the tree up to date, and returns its root.
func (pg *pager) root(p *pages) chunk.Name {
	e, changed := &pg.pageSaver, pg.changedNodes[:0]
	slices.Sort(p.touched)
	for _, page := range p.touched {
		e.out = e.out[:0]
		if from, to := p.extent(page); !isZero(p.data[from:to]) {
			e.slots(p.data, pg.pageSlots(p, page))
		}
		if name := pg.chunkUnlessZero(e.out); name != p.tree[0][page] {
			p.tree[0][page], changed = name, append(changed, page)
		}
	}
	for depth, level := range p.tree[1:] {
		for i := range changed {
			changed[i] /= fanOut
		}
		changed = slices.Compact(changed)
		for _, node := range changed {
			children := p.tree[depth][node*fanOut:]
			e.out = e.out[:0]
			for _, child := range children[:min(fanOut, len(children))] {
				e.out = child.Append(e.out)
			}
			level[node] = pg.chunkUnlessZero(e.out)
		}
	}
	pg.changedNodes = changed
	return p.tree[len(p.tree)-1][0]
}

// become gives an object the contents that a root stands for.
func (pg *pager) become(p *pages, root chunk.Name) {
	pg.graft(p, len(p.tree)-1, 0, root)
	d := &pg.pageRestorer
	for _, page := range p.touched {
		from, to := p.extent(page)
		clear(p.data[from:to])
		if p.tree[0][page] != chunk.None {
			d.read(pg.chunks.Bytes(p.tree[0][page]))
			d.slots(p.data, pg.pageSlots(p, page))
		}
	}
	p.untouch()
}

// graft replaces a node of the tree, and touches the pages that this changes.
func (pg *pager) graft(p *pages, depth, node int, name chunk.Name) {
	if p.tree[depth][node] == name {
		return
	}
	p.tree[depth][node] = name
	if depth == 0 {
		p.touchPage(int32(node))
		return
	}
	var children [fanOut * chunk.NameSize]byte
	if name != chunk.None {
		copy(children[:], pg.chunks.Bytes(name))
	}
	first := node * fanOut
	for i, old := range p.tree[depth-1][first:min(first+fanOut, len(p.tree[depth-1]))] {
		if child := chunk.NameIn(children[i*chunk.NameSize:]); child != old {
			pg.graft(p, depth-1, first+i, child)
		}
	}
}

// tree saves what can be reached of a large heap object without pointers.
func (s *saver) tree(o *object, v View) {
	p := o.pages()
	if p == nil || o.low > 0 { // it is new, or has shrunk
		p = &s.passing
		p.cover(v.Bytes, pagesShape{typ: o.typ})
		p.touch(0, len(v.Bytes))
	}
	s.out = s.m.root(p).Append(s.out)
	s.passing.data = nil
	s.allTags(v)
}

// changedPages saves a large static object, unless it is as the image has it.
func (s *saver) changedPages(p *pages) {
	start, v := len(s.out), View{Bytes: p.data, owner: p.shape.static}
	s.number(uint64(v.owner))
	changed := s.m.Tagged(v)
	if p.shape.typ.Pointers {
		slices.Sort(p.touched)
		for _, page := range p.touched {
			changed = s.changedPage(p, page) || changed
		}
		s.number(0)
	} else {
		root := s.m.root(p)
		s.out, changed = root.Append(s.out), changed || root != p.original
	}
	s.allTags(v)
	if !changed {
		s.out = s.out[:start]
	}
}

func (s *saver) changedPage(p *pages, page int32) bool {
	original := s.m.image.static(p.shape.static).data
	from, to := p.extent(page)
	to = min(to+overhang, len(original))
	if bytes.Equal(p.data[from:to], original[from:to]) {
		return false
	}
	start, slots := len(s.out), s.m.pageSlots(p, page)
	s.number(uint64(page) + 1)
	body := len(s.out)
	s.slots(p.data, slots)
	end := len(s.out)
	s.comparing, s.unlike = true, false
	s.slots(original, slots)
	same := !s.unlike && bytes.Equal(s.out[body:end], s.out[end:])
	s.comparing, s.out = false, s.out[:end]
	if same {
		s.out = s.out[:start]
	}
	return !same
}

func (r *restorer) changedPages(id uint32) {
	m := r.m
	p := m.ownPages(id)
	if p.shape.typ.Pointers {
		m.revert(p)
		for page := int32(r.number()) - 1; page >= 0; page = int32(r.number()) - 1 {
			from, to := p.extent(page)
			p.touch(from, to+overhang)
			r.slots(p.data, m.pageSlots(p, page))
		}
	} else {
		m.become(p, r.chunk())
	}
	r.tags(View{Bytes: p.data, owner: id})
}
