package machine

import (
	"bytes"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

// fanOut is how many names a node of a tree holds. A page or a node that is all
// zeros is noChunk.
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

func (m *Machine) chunkUnlessZero(data []byte) chunk {
	if isZero(data) {
		return noChunk
	}
	return m.chunkOf(data)
}

// root brings the tree up to date, and returns its root.
func (m *Machine) root(p *pages) chunk {
	e, changed := &m.pageEncoder, m.changedNodes[:0]
	slices.Sort(p.touched)
	for _, page := range p.touched {
		e.out = e.out[:0]
		if from, to := p.span(page); !isZero(p.data[from:to]) {
			e.slots(p.data, m.pageSlots(p, page))
		}
		if name := m.chunkUnlessZero(e.out); name != p.tree[0][page] {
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
				e.out = appendChunk(e.out, child)
			}
			level[node] = m.chunkUnlessZero(e.out)
		}
	}
	m.changedNodes = changed
	return p.tree[len(p.tree)-1][0]
}

// become gives an object the contents that a root stands for.
func (m *Machine) become(p *pages, root chunk) {
	m.graft(p, len(p.tree)-1, 0, root)
	d := &m.pageDecoder
	for _, page := range p.touched {
		from, to := p.span(page)
		clear(p.data[from:to])
		if p.tree[0][page] != noChunk {
			d.read(m.image.chunks.bytes(p.tree[0][page]))
			d.slots(p.data, m.pageSlots(p, page))
		}
	}
	p.untouch()
}

// graft replaces a node of the tree, and touches the pages that this changes.
func (m *Machine) graft(p *pages, depth, node int, name chunk) {
	if p.tree[depth][node] == name {
		return
	}
	p.tree[depth][node] = name
	if depth == 0 {
		p.touchPage(int32(node))
		return
	}
	var children [fanOut * chunkName]byte
	if name != noChunk {
		copy(children[:], m.image.chunks.bytes(name))
	}
	first := node * fanOut
	for i, old := range p.tree[depth-1][first:min(first+fanOut, len(p.tree[depth-1]))] {
		if child := chunk(le.Uint32(children[i*chunkName:])); child != old {
			m.graft(p, depth-1, first+i, child)
		}
	}
}

// tree saves what can be reached of a large heap object without pointers.
func (e *encoder) tree(o *object, v view) {
	p := o.pages()
	if p == nil || o.low > 0 { // it is new, or has shrunk
		p = &e.passing
		p.cover(v.bytes, pagesShape{typ: o.typ})
		p.touch(0, len(v.bytes))
	}
	e.out = appendChunk(e.out, e.m.root(p))
	e.passing.data = nil
	e.allTags(v)
}

// changedPages saves a large static object, unless it is as the image has it.
func (e *encoder) changedPages(p *pages) {
	start, v := len(e.out), view{bytes: p.data, owner: p.shape.static}
	e.number(uint64(v.owner))
	changed := e.m.tagged(v)
	if p.shape.typ.Pointers {
		slices.Sort(p.touched)
		for _, page := range p.touched {
			changed = e.changedPage(p, page) || changed
		}
		e.number(0)
	} else {
		root := e.m.root(p)
		e.out, changed = appendChunk(e.out, root), changed || root != p.original
	}
	e.allTags(v)
	if !changed {
		e.out = e.out[:start]
	}
}

func (e *encoder) changedPage(p *pages, page int32) bool {
	original := e.m.image.static(p.shape.static).data
	from, to := p.span(page)
	to = min(to+overhang, len(original))
	if bytes.Equal(p.data[from:to], original[from:to]) {
		return false
	}
	start, slots := len(e.out), e.m.pageSlots(p, page)
	e.number(uint64(page) + 1)
	body := len(e.out)
	e.slots(p.data, slots)
	end := len(e.out)
	e.comparing, e.unlike = true, false
	e.slots(original, slots)
	same := !e.unlike && bytes.Equal(e.out[body:end], e.out[end:])
	e.comparing, e.out = false, e.out[:end]
	if same {
		e.out = e.out[:start]
	}
	return !same
}

func (d *decoder) changedPages(id uint32) {
	m := d.m
	p := m.ownPages(id)
	if p.shape.typ.Pointers {
		m.revert(p)
		for page := int32(d.number()) - 1; page >= 0; page = int32(d.number()) - 1 {
			from, to := p.span(page)
			p.touch(from, to+overhang)
			d.slots(p.data, m.pageSlots(p, page))
		}
	} else {
		m.become(p, d.chunk())
	}
	d.tags(view{bytes: p.data, owner: id})
}
