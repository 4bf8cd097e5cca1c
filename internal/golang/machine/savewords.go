package machine

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/odds/odds/internal/golang/code"
)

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

func (e *encoder) frames() {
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
		site := m.image.site(f, i+1 < len(m.frames))
		e.number(uint64(site.ID))
		if len(site.Live) > 0 {
			e.value(m.stackView(f.base, f.fn.FrameSize), site.Live)
		}
	}
}

// plainFrames saves frames from the first on, and returns the one that holds more
// than words, or has a new site, or may not fit.
func (e *encoder) plainFrames(first int) (next int) {
	frames, out, at := e.m.frames, unsafe.Pointer(unsafe.SliceData(e.out)), len(e.out)
	for next = first; next < len(frames); next++ {
		f := &frames[next]
		site := f.fn.KnownSite(f.pc, next+1 < len(frames))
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
func (e *encoder) words(b []byte) {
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
