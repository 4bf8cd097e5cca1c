package explorer

import (
	"bytes"
	"hash/maphash"
)

// A store numbers byte strings in the order met.
type store struct {
	keys
	// slots is an open-addressed table of hash<<32 | state+1. A slot's home is
	// the top bits of its hash, so growing reads no key and writes in order.
	slots list[uint64]
	spare [][]uint64 // cleared pages, left over from growing
	shift uint       // 32 - log2(slots.size)
	seed  maphash.Seed

	touched uint64 // keeps the loads of prefetch from being optimised away
}

func newStore() store {
	const bits = 8
	slots := list[uint64]{pages: [][]uint64{make([]uint64, 1<<bits)}, size: 1 << bits, room: 1 << bits}
	return store{slots: slots, shift: 32 - bits, seed: maphash.MakeSeed()}
}

func hashOf(seed maphash.Seed, key []byte) uint32 { return uint32(maphash.Bytes(seed, key) >> 32) }

func (s *store) home(hash uint32) int { return int(hash >> (s.shift & 31)) }

// intern returns the number of key. It reports false if key is new and the
// store already holds limit states.
func (s *store) intern(key []byte, hash uint32, limit int) (int, bool) {
	i := s.home(hash)
	for slot := s.slots.at(i); slot != 0; slot = s.slots.at(i) {
		if uint32(slot>>32) == hash {
			if state := int(uint32(slot)) - 1; bytes.Equal(s.key(state), key) {
				return state, true
			}
		}
		i = (i + 1) & (s.slots.size - 1)
	}
	state := s.count
	if state >= limit {
		return 0, false
	}
	s.add(key)
	s.slots.set(i, uint64(hash)<<32|uint64(state+1))
	if s.count > s.slots.size/4*3 {
		s.grow()
	}
	return state, true
}

// prefetch brings into the cache the slots that some steps will need. These
// loads wait for memory together, where intern would wait for each in turn.
func (s *store) prefetch(steps []step) {
	if s.slots.size <= 2*pageSize {
		return
	}
	var sum uint64
	for i := range steps {
		home := s.home(steps[i].hash)
		sum += s.slots.at(home) + s.slots.at((home+3)&(s.slots.size-1)) // a probe may run into the next line
	}
	s.touched = sum
}

// grow doubles the table. Each old page, once read, becomes part of the new one.
func (s *store) grow() {
	old, size := s.slots.pages, 2*s.slots.size
	pages := make([][]uint64, max(1, size>>pageBits))
	if size <= pageSize {
		pages[0] = make([]uint64, size)
	} else {
		s.spare = appendPages(s.spare, allocate[uint64](size/2))
	}
	s.shift--
	shift := (32 + s.shift) & 63
	for _, page := range old {
		// Empty slots go first, by a loop that has no branch to mispredict.
		used := 0
		for _, slot := range page {
			page[used] = slot
			used += int((slot | -slot) >> 63)
		}
		for _, slot := range page[:used] {
			for i := int(slot >> shift); ; i = (i + 1) & (size - 1) {
				if pages[i>>pageBits] == nil {
					pages[i>>pageBits] = s.emptyPage()
				}
				if place := &pages[i>>pageBits][i&(pageSize-1)]; *place == 0 {
					*place = slot
					break
				}
			}
		}
		if len(page) == pageSize {
			clear(page)
			s.spare = append(s.spare, page)
		}
	}
	for i := range pages {
		if pages[i] == nil {
			pages[i] = s.emptyPage()
		}
	}
	s.slots = list[uint64]{pages: pages, size: size, room: size + len(s.spare)*pageSize}
}

func (s *store) emptyPage() []uint64 {
	last := len(s.spare) - 1
	if last < 0 {
		return make([]uint64, pageSize)
	}
	page := s.spare[last]
	s.spare = s.spare[:last]
	return page
}

// freeze frees the table. Nothing can be interned afterwards.
func (s *store) freeze() { s.slots, s.spare = list[uint64]{}, nil }

func (s *store) bytes() int64 { return s.held + bytesOf(s.arenas) + s.places.bytes() + s.slots.bytes() }
