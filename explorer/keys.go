package explorer

import (
	"encoding/binary"
	"math"

	"github.com/odds/odds/internal/sys/huge"
)

const (
	firstArena    = 4 << 10
	largestArena  = 4 << 20
	widestUniform = 64
	blank         = math.MaxUint64 // the place of a state that has no bytes
)

// keys holds the bytes of each state. What it hands out stays valid. It has no
// pointer per state, so the garbage collector has nothing to trace. Another
// goroutine may read a copy of the struct while keys are added.
//
// For as long as all states have one width, as a PRISM model's do, they lie side
// by side and cost nothing more. Later ones need a length and a place.
type keys struct {
	count          int
	uniform, width int      // how many states lie in pages, and their length
	pages          [][]byte // of pageSize states; the first grows by doubling

	arenas [][]byte     // each key follows its length
	latest []byte       // the used part of the last arena
	places list[uint64] // from the state uniform on: arena<<32 | offset

	held int64 // by pages and arenas
}

func (k *keys) isBlank(state int) bool {
	return state >= k.uniform && k.places.at(state-k.uniform) == blank
}

func (k *keys) key(state int) []byte {
	if state < k.uniform {
		return k.pages[state>>pageBits][state&(pageSize-1)*k.width:][:k.width:k.width]
	}
	place := k.places.at(state - k.uniform)
	data := k.arenas[place>>32][uint32(place):]
	length, width := uint64(data[0]), 1
	if length >= 0x80 {
		length, width = binary.Uvarint(data)
	}
	return data[width:][:length:length]
}

func (k *keys) add(key []byte) {
	if k.count == 0 {
		k.width = min(max(1, len(key)), widestUniform)
	}
	if k.count == k.uniform && len(key) == k.width {
		page, offset := k.count>>pageBits, k.count&(pageSize-1)*k.width
		if page == len(k.pages) || offset == len(k.pages[page]) {
			k.growPages()
		}
		copy(k.pages[page][offset:], key)
		k.uniform++
	} else {
		k.places.push(k.save(key))
	}
	k.count++
}

func (k *keys) growPages() {
	if k.count < pageSize {
		first := make([]byte, max(16, 2*k.count)*k.width)
		if k.count > 0 {
			copy(first, k.pages[0])
		}
		k.pages, k.held = [][]byte{first}, int64(len(first))
		return
	}
	k.addSlab()
}

func (k *keys) addSlab() []byte {
	size := pageSize * k.width
	slab := huge.Make[byte](morePages(len(k.pages)) * size)
	k.pages, k.held = appendPages(k.pages, slab, size), k.held+int64(len(slab))
	return slab
}

// addBlank numbers a state that equals no key.
func (k *keys) addBlank() int {
	k.places.push(blank)
	k.count++
	return k.count - 1
}

func (k *keys) save(key []byte) uint64 {
	if need := len(key) + binary.MaxVarintLen64; need > cap(k.latest)-len(k.latest) {
		arena := huge.Make[byte](max(need, firstArena, min(2*cap(k.latest), largestArena)))
		k.arenas, k.latest = append(k.arenas, arena), arena[:0]
		k.held += int64(len(arena))
	}
	place := uint64(len(k.arenas)-1)<<32 | uint64(len(k.latest))
	k.latest = binary.AppendUvarint(k.latest, uint64(len(key)))
	k.latest = append(k.latest, key...)
	return place
}

// truncate forgets all but the first states.
func (k *keys) truncate(count int) {
	k.count, k.uniform = count, min(k.uniform, count)
	k.places.size = count - k.uniform
}
