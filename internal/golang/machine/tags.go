package machine

import (
	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
	"github.com/odds/odds/internal/golang/machine/arith"
)

// A tag says that a byte of memory is one byte of a lazy value. The byte itself
// is then zero. Tags travel with their bytes, so a lazy value survives any copy,
// and a draw that is stored twice stays one draw.
type tag uint32

func tagFor(index, byteOfValue int) tag { return tag((index+1)<<3 | byteOfValue) }
func (t tag) index() int                { return int(t>>3) - 1 }
func (t tag) byte() int                 { return int(t & 7) }

// runLength returns how many tags, from the first, are consecutive bytes of one value.
func runLength(tags []tag) int {
	length := 1
	for length < len(tags) && tags[length] == tags[0]+tag(length) && tags[length].byte() > 0 {
		length++
	}
	return length
}

type lazyState struct {
	hasLazy   bool // some byte may have a tag
	space     *lazy.Space
	values    []arith.Number
	holders   []uint32 // the objects that have tags
	compactAt int64    // the step at which to drop the values that have died
	settledAt uint64   // the version of space when constants were last written out
}

// maxValues is how many lazy values pile up before the dead ones are dropped.
const maxValues = 1 << 16

func (m *Memory) resetLazy() {
	if m.hasLazy {
		m.dropTags()
	}
}

func (m *Memory) dropTags() {
	for _, id := range m.holders {
		if extra := m.objects[id].extra; extra != nil {
			extra.tags = nil
		}
	}
	m.clearTags()
	m.hasLazy, m.values, m.holders = false, m.values[:0], m.holders[:0]
	m.space.Reset()
}

func (m *Memory) expectLazy() {
	if !m.hasLazy {
		m.hasLazy = true
		m.meter.Steps()
	}
}

// tagsOf returns the tags of v, or nil if its owner has none there.
func (m *Memory) tagsOf(v View) []tag {
	switch {
	case !m.hasLazy || v.owner == nowhere:
		return nil
	case v.owner == onStack:
		if int(v.at) >= len(m.stackTags) || int(v.at)+len(v.Bytes) <= m.lowestTag {
			return nil
		}
	case m.objects[v.owner].extra == nil || m.objects[v.owner].extra.tags == nil:
		return nil
	}
	return m.makeTags(v)
}

func (m *Memory) makeTags(v View) []tag {
	end := int(v.at) + len(v.Bytes)
	if v.owner == onStack {
		return m.tagsAt(int(v.at), end)
	}
	o := &m.objects[v.owner]
	if m.extraOf(v.owner).tags == nil {
		if p := o.pages(); p != nil { // a value is written out wherever it is read
			p.touch(0, len(p.data))
		}
		o.extra.tags = words[tag](&m.heap, v.owner, len(m.wholeObject(v.owner)))
		m.holders = append(m.holders, v.owner)
		m.allocated += 4 * int64(o.readable)
	}
	return o.extra.tags[v.at:end]
}

func (m *Memory) Tagged(v View) bool { return m.hasLazy && anyTag(m.tagsOf(v)) }

func anyTag(tags []tag) bool {
	for _, t := range tags {
		if t != 0 {
			return true
		}
	}
	return false
}

func (m *Memory) untag(v View) {
	if m.hasLazy {
		clear(m.tagsOf(v))
	}
}

func (m *Memory) copyTags(dst, src View) {
	if !m.Tagged(src) {
		m.untag(dst)
		return
	}
	tags := m.makeTags(dst)
	copy(tags, m.tagsOf(src))
}

// tag makes dst hold the bytes of value, from the given one on.
func (m *Memory) tag(dst View, value arith.Number, firstByte int) {
	m.expectLazy()
	clear(dst.Bytes)
	tags := m.makeTags(dst)
	for i := range tags {
		tags[i] = tagFor(len(m.values), firstByte+i)
	}
	m.values = append(m.values, value)
	if len(m.values)%maxValues == 0 {
		m.compactAt = 0
		m.meter.PauseSoon()
	}
}

// setLazy stores a value that may have turned out to be a constant.
func (m *Memory) setLazy(register View, value arith.Number) {
	if n, ok := m.space.Const(value.Value); ok {
		m.SetWords(register, value.Bits(n))
		return
	}
	if value.FloatSize == 4 {
		m.SetWords(register, 0)
		register = register.Part(0, 4)
	}
	m.tag(register, value, 0)
}

// Concrete returns the bytes of v, after splitting until none is lazy.
func (m *Memory) Concrete(v View) []byte {
	if m.hasLazy {
		m.pinAll(v)
	}
	return v.Bytes
}

func (m *Memory) pinAll(v View) {
	tags := m.tagsOf(v)
	for i := 0; i < len(tags); i++ {
		if tags[i] == 0 {
			continue
		}
		length, value := runLength(tags[i:]), m.values[tags[i].index()]
		if value.FloatSize != 0 {
			writeOut(v.Bytes[i:], tags[i:], value.Bits(arith.Must(m.space.Pin(m.space.OnGrid(value.Value, value.Grid)))))
			continue
		}
		word := arith.Must(m.space.Pin(arith.BytesOf(m.space, value.Value, tags[i].byte(), length))).Uint64()
		writeOut(v.Bytes[i:], tags[i:], word<<(8*tags[i].byte()))
	}
}

// writeOut replaces the first run of tags with their bytes of word.
func writeOut(bytes []byte, tags []tag, word uint64) {
	for i, t := range tags[:runLength(tags)] {
		bytes[i], tags[i] = byte(word>>(8*t.byte())), 0
	}
}

// settle writes out the lazy values that have become constants.
func (m *Memory) settle() {
	if m.hasLazy && m.settledAt != m.space.Version() {
		m.settleAll()
	}
}

func (m *Memory) settleAll() {
	remaining := m.settleBytes(m.taggedPart())
	for _, id := range m.holders {
		if o := &m.objects[id]; o.extra != nil && m.settleBytes(m.wholeObject(id), o.extra.tags) {
			remaining = true
		}
	}
	m.settledAt = m.space.Version()
	if !remaining {
		m.dropTags()
	}
}

func (m *Memory) settleBytes(bytes []byte, tags []tag) (remaining bool) {
	for i := 0; i < len(tags); {
		if i+code.Word <= len(tags) && noTags((*[code.Word]tag)(tags[i:])) {
			i += code.Word
			continue
		}
		if tags[i] == 0 {
			i++
			continue
		}
		value, length := &m.values[tags[i].index()], runLength(tags[i:])
		if n, ok := m.space.Const(value.Value); ok {
			writeOut(bytes[i:], tags[i:], value.Bits(n))
		} else {
			remaining = true
		}
		i += length
	}
	return remaining
}

func noTags(t *[code.Word]tag) bool { return t[0]|t[1]|t[2]|t[3]|t[4]|t[5]|t[6]|t[7] == 0 }

// extend widens the number in src to fill a register.
func (m *Memory) extend(register, src View, signed bool) {
	if !m.Tagged(src) {
		m.SetWords(register, arith.NumberIn(src.Bytes, signed))
		return
	}
	if value, ok := m.whole(src); ok && value.FloatSize != 0 {
		m.setLazy(register, value)
		return
	}
	m.setLazy(register.Part(0, code.Word), arith.Number{Value: m.integer(src, signed)})
}

// whole returns the lazy value whose low bytes are all of v, if there is one.
func (m *Memory) whole(v View) (arith.Number, bool) {
	tags := m.tagsOf(v)
	if len(tags) == 0 || tags[0] == 0 || tags[0].byte() != 0 || runLength(tags) != len(tags) {
		return arith.Number{}, false
	}
	value := m.values[tags[0].index()]
	return value, value.FloatSize == 0 || int(value.FloatSize) == len(tags)
}
