// Package skiplist is Pugh's skip list. How many links does a search follow?
package skiplist

import "math/rand/v2"

const (
	maxLevel = 4
	promote  = 0.25
)

type node struct {
	key  int
	next []*node
}

// A List is an ordered set of keys.
type List struct{ head *node }

// New returns an empty list.
func New() *List { return &List{&node{next: make([]*node, maxLevel)}} }

// search returns the last node before key on each level, and how many links it followed.
func (l *List) search(key int) (before [maxLevel]*node, hops int) {
	at := l.head
	for level := maxLevel - 1; level >= 0; level-- {
		for at.next[level] != nil && at.next[level].key < key {
			at = at.next[level]
			hops++
		}
		before[level] = at
	}
	return before, hops
}

// Insert adds a key that the list does not have.
func (l *List) Insert(key int) {
	levels := 1
	for levels < maxLevel && rand.Float64() < promote {
		levels++
	}
	before, _ := l.search(key)
	added := &node{key, make([]*node, levels)}
	for level := range levels {
		added.next[level], before[level].next[level] = before[level].next[level], added
	}
}

// Hops inserts n keys, and counts the links that lead to the last.
func Hops(n int) int {
	l := New()
	for key := range n {
		l.Insert(key)
	}
	_, hops := l.search(n)
	return hops
}
