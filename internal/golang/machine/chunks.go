package machine

import (
	"hash/maphash"
	"math/bits"
	"sync"
)

// A chunk names a string of bytes that many states have in common. Equal strings
// have one name. The names depend on which machine came first, so a state gives
// each the same room, and nothing else may depend on them.
type chunk uint32

const noChunk chunk = 0

const (
	chunkName = 4 // bytes

	shardBits    = 5
	largestBlock = 256 << 10
)

// A chunkStore holds the chunks of an image. Unlike the rest of that, any machine
// may add to it at any time. Reading takes no lock.
type chunkStore struct{ shards [1 << shardBits]chunkShard }

type chunkShard struct {
	// Number n lies in texts[bits.Len(n)], so none ever moves.
	texts [32 - shardBits + 1][]string

	sync.Mutex
	count uint32
	slots []uint64 // an open-addressed table of hash<<32 | number
	block []byte   // where the next text goes
	_     [64]byte
}

func (s *chunkShard) text(number uint32) *string {
	level := bits.Len32(number)
	return &s.texts[level][number-1<<(level-1)]
}

// bytes returns the contents of a chunk, which must not be changed.
func (cs *chunkStore) bytes(c chunk) []byte {
	return bytesOf(*cs.shards[c%(1<<shardBits)].text(uint32(c >> shardBits)))
}

// intern returns noChunk if there are no names left.
func (cs *chunkStore) intern(data []byte, hash uint64) chunk {
	index := hash % (1 << shardBits)
	s := &cs.shards[index]
	s.Lock()
	defer s.Unlock()
	if 4*int(s.count) >= 3*len(s.slots) {
		s.growTable()
	}
	mask := uint64(len(s.slots) - 1)
	i := hash >> 32 & mask
	for ; s.slots[i] != 0; i = (i + 1) & mask {
		if number := uint32(s.slots[i]); s.slots[i]>>32 == hash>>32 && *s.text(number) == stringOf(data) {
			return chunk(number<<shardBits) | chunk(index)
		}
	}
	if s.count == 1<<(32-shardBits)-1 {
		return noChunk
	}
	s.count++
	if s.count&(s.count-1) == 0 {
		s.texts[bits.Len32(s.count)] = make([]string, s.count)
	}
	*s.text(s.count), s.slots[i] = s.keep(data), hash>>32<<32|uint64(s.count)
	return chunk(s.count<<shardBits) | chunk(index)
}

func (s *chunkShard) keep(data []byte) string {
	if len(data) > largestBlock/16 {
		return string(data)
	}
	if len(data) > cap(s.block)-len(s.block) {
		s.block = make([]byte, 0, min(2*cap(s.block)+len(data), largestBlock))
	}
	s.block = append(s.block, data...)
	return stringOf(s.block[len(s.block)-len(data):])
}

func (s *chunkShard) growTable() {
	old := s.slots
	s.slots = make([]uint64, max(16, 2*len(old)))
	mask := uint64(len(s.slots) - 1)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot >> 32 & mask
		for s.slots[i] != 0 {
			i = (i + 1) & mask
		}
		s.slots[i] = slot
	}
}

// recentChunks is how many chunks a machine finds again without the store's lock.
const recentChunks = 1 << 14

// chunkOf returns the name of data.
func (m *Machine) chunkOf(data []byte) chunk {
	if m.recent == nil {
		m.recent = new([recentChunks]uint64)
	}
	hash, store := maphash.Bytes(hashSeed, data), &m.image.chunks
	recent := &m.recent[hash%recentChunks]
	if c := chunk(*recent); *recent>>32 == hash>>32 && c != noChunk && stringOf(store.bytes(c)) == stringOf(data) {
		return c
	}
	c := store.intern(data, hash)
	if c == noChunk {
		m.refuse("the states have more than four billion different parts", adviseSimulate)
	}
	*recent = hash>>32<<32 | uint64(c)
	return c
}

func appendChunk(out []byte, c chunk) []byte { return le.AppendUint32(out, uint32(c)) }

func (d *decoder) chunk() chunk { return chunk(le.Uint32(d.take(chunkName))) }
