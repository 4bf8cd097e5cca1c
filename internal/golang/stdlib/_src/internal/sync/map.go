package sync

import "odds/machine"

// HashTrieMap, which is behind sync.Map, hashes with a random seed. A plain map
// does as well for one goroutine.
type HashTrieMap[K comparable, V any] struct {
	oddsPairs map[K]V
}

func (ht *HashTrieMap[K, V]) Load(key K) (V, bool) {
	machine.Synchronise()
	value, ok := ht.oddsPairs[key]
	return value, ok
}

func (ht *HashTrieMap[K, V]) Store(key K, value V) {
	if ht.oddsPairs == nil {
		ht.oddsPairs = map[K]V{}
	}
	ht.oddsPairs[key] = value
}

func (ht *HashTrieMap[K, V]) LoadOrStore(key K, value V) (V, bool) {
	if known, ok := ht.Load(key); ok {
		return known, true
	}
	ht.Store(key, value)
	return value, false
}

func (ht *HashTrieMap[K, V]) Swap(key K, value V) (V, bool) {
	previous, ok := ht.Load(key)
	ht.Store(key, value)
	return previous, ok
}

func (ht *HashTrieMap[K, V]) oddsHolds(key K, old V) bool {
	known, ok := ht.Load(key)
	return ok && any(known) == any(old)
}

func (ht *HashTrieMap[K, V]) CompareAndSwap(key K, old, value V) bool {
	holds := ht.oddsHolds(key, old)
	if holds {
		ht.Store(key, value)
	}
	return holds
}

func (ht *HashTrieMap[K, V]) LoadAndDelete(key K) (V, bool) {
	value, ok := ht.Load(key)
	ht.Delete(key)
	return value, ok
}

func (ht *HashTrieMap[K, V]) Delete(key K) { delete(ht.oddsPairs, key) }
func (ht *HashTrieMap[K, V]) Clear()       { clear(ht.oddsPairs) }

func (ht *HashTrieMap[K, V]) CompareAndDelete(key K, old V) bool {
	holds := ht.oddsHolds(key, old)
	if holds {
		ht.Delete(key)
	}
	return holds
}

func (ht *HashTrieMap[K, V]) All() func(yield func(K, V) bool) { return ht.Range }

func (ht *HashTrieMap[K, V]) Range(yield func(K, V) bool) {
	for key, value := range ht.oddsPairs {
		if !yield(key, value) {
			return
		}
	}
}
