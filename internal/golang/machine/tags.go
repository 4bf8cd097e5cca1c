package machine

import (
	"math"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/lazy"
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

// A lazyValue stands for an integer in two's complement, or for a float.
type lazyValue struct {
	lazy.Value
	floatSize byte      // 4 or 8, or 0 for an integer
	grid      lazy.Grid // of a float that is still the bare draw
}

func (v lazyValue) bits(n lazy.Number) uint64 {
	switch v.floatSize {
	case 4:
		return floatWord(float64(n.Float32()), float32Kind)
	case 8:
		return floatWord(n.Float64(), float64Kind)
	}
	return n.Uint64()
}

type lazyState struct {
	careful   bool // some byte may have a tag
	space     *lazy.Space
	values    []lazyValue
	stackTags []tag    // as far up the stack as any has been set
	lowestTag int      // on the stack; those below it are zero
	holders   []uint32 // the objects that have tags
	settledAt uint64   // the version of space when constants were last written out
}

// maxValues is how many lazy values pile up before the dead ones are dropped.
const maxValues = 1 << 16

func (m *Machine) resetLazy() {
	if m.careful {
		m.dropTags()
	}
}

func (m *Machine) dropTags() {
	for _, id := range m.holders {
		if extra := m.objects[id].extra; extra != nil {
			extra.tags = nil
		}
	}
	clear(m.stackTags[min(m.lowestTag, len(m.stackTags)):])
	m.lowestTag = math.MaxInt
	m.careful, m.values, m.stackTags, m.holders = false, m.values[:0], m.stackTags[:0], m.holders[:0]
	m.space.Reset()
}

func (m *Machine) beCareful() {
	if !m.careful {
		m.careful = true
		m.account()
	}
}

// tagsOf returns the tags of v, or nil if its owner has none there.
func (m *Machine) tagsOf(v view) []tag {
	switch {
	case !m.careful || v.owner == nowhere:
		return nil
	case v.owner == onStack:
		if int(v.at) >= len(m.stackTags) || int(v.at)+len(v.bytes) <= m.lowestTag {
			return nil
		}
	case m.objects[v.owner].extra == nil || m.objects[v.owner].extra.tags == nil:
		return nil
	}
	return m.makeTags(v)
}

func (m *Machine) makeTags(v view) []tag {
	end := int(v.at) + len(v.bytes)
	if v.owner == onStack {
		if have := len(m.stackTags); end > have {
			m.stackTags = slices.Grow(m.stackTags, end-have)[:end] // zero past the length
		}
		m.lowestTag = min(m.lowestTag, int(v.at))
		return m.stackTags[v.at:end]
	}
	o := &m.objects[v.owner]
	if m.extraOf(v.owner).tags == nil {
		if p := o.pages(); p != nil { // a value is written out wherever it is read
			p.touch(0, len(p.data))
		}
		o.extra.tags = words[tag](m, v.owner, len(m.wholeObject(v.owner)))
		m.holders = append(m.holders, v.owner)
		m.allocated += 4 * int64(o.readable)
	}
	return o.extra.tags[v.at:end]
}

func (m *Machine) tagged(v view) bool { return m.careful && anyTag(m.tagsOf(v)) }

func anyTag(tags []tag) bool {
	for _, t := range tags {
		if t != 0 {
			return true
		}
	}
	return false
}

func (m *Machine) untag(v view) {
	if m.careful {
		clear(m.tagsOf(v))
	}
}

func (m *Machine) copyTags(dst, src view) {
	if !m.tagged(src) {
		m.untag(dst)
		return
	}
	tags := m.makeTags(dst)
	copy(tags, m.tagsOf(src))
}

// tag makes dst hold the bytes of value, from the given one on.
func (m *Machine) tag(dst view, value lazyValue, firstByte int) {
	m.beCareful()
	clear(dst.bytes)
	tags := m.makeTags(dst)
	for i := range tags {
		tags[i] = tagFor(len(m.values), firstByte+i)
	}
	m.values = append(m.values, value)
	if len(m.values)%maxValues == 0 {
		m.compactAt = 0
		m.pauseSoon()
	}
}

// setLazy stores a value that may have turned out to be a constant.
func (m *Machine) setLazy(register view, value lazyValue) {
	if n, ok := m.space.Const(value.Value); ok {
		m.setWords(register, value.bits(n))
		return
	}
	if value.floatSize == 4 {
		m.setWords(register, 0)
		register = register.part(0, 4)
	}
	m.tag(register, value, 0)
}

// concrete returns the bytes of v, after splitting until none is lazy.
func (m *Machine) concrete(v view) []byte {
	if m.careful {
		m.pinAll(v)
	}
	return v.bytes
}

func (m *Machine) pinAll(v view) {
	tags := m.tagsOf(v)
	for i := 0; i < len(tags); i++ {
		if tags[i] == 0 {
			continue
		}
		length, value := runLength(tags[i:]), m.values[tags[i].index()]
		if value.floatSize != 0 {
			writeOut(v.bytes[i:], tags[i:], value.bits(m.pin(m.space.OnGrid(value.Value, value.grid))))
			continue
		}
		word := m.pin(m.bytesOfValue(value.Value, tags[i].byte(), length)).Uint64()
		writeOut(v.bytes[i:], tags[i:], word<<(8*tags[i].byte()))
	}
}

// writeOut replaces the first run of tags with their bytes of word.
func writeOut(bytes []byte, tags []tag, word uint64) {
	for i, t := range tags[:runLength(tags)] {
		bytes[i], tags[i] = byte(word>>(8*t.byte())), 0
	}
}

// settle writes out the lazy values that have become constants.
func (m *Machine) settle() {
	if m.careful && m.settledAt != m.space.Version() {
		m.settleAll()
	}
}

func (m *Machine) settleAll() {
	from := min(m.lowestTag, len(m.stackTags))
	remaining := m.settleBytes(m.stack[from:], m.stackTags[from:])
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

func (m *Machine) settleBytes(bytes []byte, tags []tag) (remaining bool) {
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
			writeOut(bytes[i:], tags[i:], value.bits(n))
		} else {
			remaining = true
		}
		i += length
	}
	return remaining
}

func noTags(t *[code.Word]tag) bool { return t[0]|t[1]|t[2]|t[3]|t[4]|t[5]|t[6]|t[7] == 0 }

// extend widens the number in src to fill a register.
func (m *Machine) extend(register, src view, signed bool) {
	if !m.tagged(src) {
		m.setWords(register, numberIn(src.bytes, signed))
		return
	}
	if value, ok := m.whole(src); ok && value.floatSize != 0 {
		m.setLazy(register, value)
		return
	}
	m.setLazy(register.part(0, code.Word), lazyValue{Value: m.integer(src, signed)})
}

// whole returns the lazy value whose low bytes are all of v, if there is one.
func (m *Machine) whole(v view) (lazyValue, bool) {
	tags := m.tagsOf(v)
	if len(tags) == 0 || tags[0] == 0 || tags[0].byte() != 0 || runLength(tags) != len(tags) {
		return lazyValue{}, false
	}
	value := m.values[tags[0].index()]
	return value, value.floatSize == 0 || int(value.floatSize) == len(tags)
}
