// Package chunk stores once the strings of bytes that many states have in common,
// so that a state need hold only their names.
//
// A [Store] is shared by all machines of a program, and each reaches it through
// a [Cache] of its own. A chunk is kept for as long as the store is.
package chunk

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"sync"
	"unsafe"
)

// A Name names a chunk. Equal chunks have one name. The names depend on which
// machine came first, so a state gives each the same room, and nothing else may
// depend on them.
type Name uint32

const (
	// None names no chunk.
	None Name = 0
	// NameSize is how many bytes a name takes in a state.
	NameSize = 4
)

// Append appends the name to a state.
func (n Name) Append(out []byte) []byte { return binary.LittleEndian.AppendUint32(out, uint32(n)) }

// NameIn returns the name at the start of b.
func NameIn(b []byte) Name { return Name(binary.LittleEndian.Uint32(b)) }

// Full is the panic of a store that has no names left.
type Full struct{}

const (
	shardBits    = 5
	largestBlock = 256 << 10
	recentChunks = 1 << 14
)

// A Store holds chunks. Any goroutine may add to it at any time, and reading
// takes no lock. The zero value is empty.
type Store struct{ shards [1 << shardBits]shard }

type shard struct {
	// Number n lies in chunks[bits.Len(n)], so none ever moves.
	chunks [32 - shardBits + 1][]string

	sync.Mutex
	count uint32
	slots []uint64 // an open-addressed table of hash<<32 | number
	block []byte   // where the next chunk goes
	_     [64]byte
}

func (s *shard) at(number uint32) *string {
	level := bits.Len32(number)
	return &s.chunks[level][number-1<<(level-1)]
}

func (st *Store) intern(data []byte, hash uint64) Name {
	index := hash % (1 << shardBits)
	s := &st.shards[index]
	s.Lock()
	defer s.Unlock()
	if 4*int(s.count) >= 3*len(s.slots) {
		s.growTable()
	}
	mask := uint64(len(s.slots) - 1)
	i := hash >> 32 & mask
	for ; s.slots[i] != 0; i = (i + 1) & mask {
		if number := uint32(s.slots[i]); s.slots[i]>>32 == hash>>32 && *s.at(number) == string(data) {
			return Name(number<<shardBits) | Name(index)
		}
	}
	if s.count == 1<<(32-shardBits)-1 {
		panic(Full{})
	}
	s.count++
	if s.count&(s.count-1) == 0 {
		s.chunks[bits.Len32(s.count)] = make([]string, s.count)
	}
	*s.at(s.count), s.slots[i] = s.keep(data), hash>>32<<32|uint64(s.count)
	return Name(s.count<<shardBits) | Name(index)
}

func (s *shard) keep(data []byte) string {
	if len(data) > largestBlock/16 {
		return string(data)
	}
	if len(data) > cap(s.block)-len(s.block) {
		s.block = make([]byte, 0, min(2*cap(s.block)+len(data), largestBlock))
	}
	s.block = append(s.block, data...)
	return unsafe.String(unsafe.SliceData(s.block[len(s.block)-len(data):]), len(data))
}

func (s *shard) growTable() {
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

// A Cache is one goroutine's way to a Store. It finds recent chunks again without a lock.
type Cache struct {
	Store *Store

	recent           *[recentChunks]uint64 // each hash<<32 | name
	folded, unfolded []byte
}

var seed = maphash.MakeSeed()

// Name returns the name of data, which it copies if it is new.
func (c *Cache) Name(data []byte) Name {
	if c.recent == nil {
		c.recent = new([recentChunks]uint64)
	}
	hash := maphash.Bytes(seed, data)
	recent := &c.recent[hash%recentChunks]
	if name := Name(*recent); *recent>>32 == hash>>32 && name != None && bytes.Equal(c.Bytes(name), data) {
		return name
	}
	name := c.Store.intern(data, hash)
	*recent = hash>>32<<32 | uint64(name)
	return name
}

// Bytes returns the contents of a chunk, which must not be changed.
func (c *Cache) Bytes(name Name) []byte {
	text := *c.Store.shards[name%(1<<shardBits)].at(uint32(name >> shardBits))
	return unsafe.Slice(unsafe.StringData(text), len(text))
}
