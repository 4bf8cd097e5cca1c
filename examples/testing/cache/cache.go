package cache

import (
	"math/rand/v2"
	"slices"
)

// Faults are those that can be planted in a Cache.
var Faults = []string{
	"never evicts the newest", "modulo bias", "update evicts", "update lost when full",
	"delete leaks a slot", "evicted key stays indexed", "memo survives eviction", "memo survives update",
}

// A Cache holds a few entries, and makes room by evicting one at random.
type Cache struct {
	random *rand.Rand
	fault  string
	room   int
	order  []*entry
	index  map[string]*entry
	memo   entry // the last hit
}

type entry struct {
	key   string
	value int
}

// New returns an empty cache, which is correct if fault is empty.
func New(random *rand.Rand, fault string) *Cache {
	return &Cache{random: random, fault: fault, room: capacity, index: map[string]*entry{}}
}

// Get returns the value of a key, which is not empty.
func (c *Cache) Get(key string) (value int, ok bool) {
	if c.memo.key != key {
		found := c.index[key]
		if found == nil {
			return 0, false
		}
		c.memo = *found
	}
	return c.memo.value, true
}

// Put stores a value, and returns the key that it evicts, if any.
func (c *Cache) Put(key string, value int) (evicted string) {
	old, full := c.index[key], c.room == 0
	if old == nil || c.fault != "memo survives update" {
		c.forget(key)
	}
	if old != nil && (!full || c.fault != "update evicts") {
		if !full || c.fault != "update lost when full" {
			old.value = value
		}
		return ""
	}
	if full {
		evicted = c.evict()
	}
	added := &entry{key, value}
	c.order, c.index[key] = append(c.order, added), added
	c.room--
	return evicted
}

// Delete removes a key, if it is there.
func (c *Cache) Delete(key string) {
	place := slices.Index(c.order, c.index[key])
	if place < 0 {
		return
	}
	if c.fault != "delete leaks a slot" || c.room > 0 {
		c.room++
	}
	c.order = slices.Delete(c.order, place, place+1)
	delete(c.index, key)
	c.forget(key)
}

func (c *Cache) evict() string {
	place := c.random.IntN(len(c.order))
	switch c.fault {
	case "never evicts the newest":
		place = c.random.IntN(len(c.order) - 1)
	case "modulo bias":
		place = c.random.IntN(4) % len(c.order)
	}
	key := c.order[place].key
	c.order = slices.Delete(c.order, place, place+1)
	c.room++
	if c.fault != "evicted key stays indexed" {
		delete(c.index, key)
	}
	if c.fault != "memo survives eviction" {
		c.forget(key)
	}
	return key
}

func (c *Cache) forget(key string) {
	if c.memo.key == key {
		c.memo = entry{}
	}
}
