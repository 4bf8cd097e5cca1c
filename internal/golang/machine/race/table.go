package race

import "slices"

// A table gives keys lists, of which an empty one is as good as none. Most states have a few keys and last
// a few microseconds. So it makes no map until it has many, and it keeps its lists' memory when it is reset.
type table[K comparable, L ~[]E, E Access | uint64 | int] struct {
	keys   []K
	lists  []L
	index  map[K]int
	latest int // what the index has last found
}

const mostUnindexed = 32

func (t *table[K, L, E]) reset() {
	t.keys, t.lists, t.latest = t.keys[:0], t.lists[:0], 0
	if len(t.index) > 0 {
		clear(t.index)
	}
}

func (t *table[K, L, E]) find(key K) int {
	if len(t.keys) <= mostUnindexed {
		return slices.Index(t.keys, key)
	}
	if t.keys[t.latest] == key { // an access asks for its block several times
		return t.latest
	}
	i, found := t.index[key]
	if !found {
		return -1
	}
	t.latest = i
	return i
}

func (t *table[K, L, E]) get(key K) L {
	if i := t.find(key); i >= 0 {
		return t.lists[i]
	}
	return nil
}

// place returns where a key's list is kept, until the next key is added.
func (t *table[K, L, E]) place(key K) *L {
	if i := t.find(key); i >= 0 {
		return &t.lists[i]
	}
	added := len(t.keys)
	t.keys, t.lists = append(t.keys, key), slices.Grow(t.lists, 1)[:added+1]
	t.lists[added] = t.lists[added][:0]
	if added >= mostUnindexed {
		if t.index == nil {
			t.index = map[K]int{}
		}
		for i := len(t.index); i <= added; i++ {
			t.index[t.keys[i]] = i
		}
	}
	return &t.lists[added]
}

// prune replaces each list by what keep leaves of it, and drops the keys that are left with nothing.
func (t *table[K, L, E]) prune(keep func(L) L) {
	keys, lists := t.keys, t.lists
	t.reset()
	for i, key := range keys {
		if list := keep(lists[i]); len(list) > 0 {
			place := t.place(key)
			lists[i] = *place // so that no two places share memory
			*place = list
		}
	}
}
