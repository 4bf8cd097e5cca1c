package explorer

import (
	"github.com/odds/odds/internal/sys/huge"
	"github.com/odds/odds/internal/sys/parallel"
)

const (
	pageBits = 16
	pageSize = 1 << pageBits
)

// A list grows by pages, so it never holds an old and a new copy at once. Only
// its first page doubles. A copy of the struct stays valid while items are pushed.
type list[T any] struct {
	pages      [][]T
	size, room int
	whole      []T // what the pages are parts of, once joined
}

func (l *list[T]) at(i int) T { return l.pages[i>>pageBits][i&(pageSize-1)] }

// atOrZero is at, for a list that ends at its last item that is not zero.
func (l *list[T]) atOrZero(i int) (item T) {
	if i < l.size {
		item = l.at(i)
	}
	return item
}

func (l *list[T]) set(i int, item T) { l.pages[i>>pageBits][i&(pageSize-1)] = item }

func (l *list[T]) push(item T) {
	if l.size == l.room {
		l.grow()
	}
	l.pages[l.size>>pageBits][l.size&(pageSize-1)] = item
	l.size++
}

// pushAt pushes zeros up to an index, and then item.
func (l *list[T]) pushAt(index int, item T) {
	for l.room <= index {
		l.grow()
	}
	var zero T
	for i := l.size; i < index; i++ {
		l.set(i, zero)
	}
	l.set(index, item)
	l.size = index + 1
}

func (l *list[T]) grow() {
	if l.room < pageSize {
		first := make([]T, max(16, 2*l.room))
		l.copyTo(first, 0, l.size)
		l.pages, l.room = [][]T{first}, len(first)
		return
	}
	l.addSlab()
}

func (l *list[T]) addSlab() []T {
	slab := huge.Make[T](morePages(len(l.pages)) * pageSize)
	l.pages, l.room = appendPages(l.pages, slab, pageSize), l.room+len(slab)
	return slab
}

// morePages is how many pages to add at once. From four on, they are worth huge pages.
func morePages(pages int) int { return max(min(pages, 4), pages/8) }

func appendPages[T any](pages [][]T, slab []T, size int) [][]T {
	for start := 0; start < len(slab); start += size {
		pages = append(pages, slab[start:min(start+size, len(slab))])
	}
	return pages
}

func (l *list[T]) copyTo(items []T, start, end int) {
	for start < end {
		n := copy(items[:end-start], l.pages[start>>pageBits][start&(pageSize-1):])
		items, start = items[n:], start+n
	}
}

// slice returns a range of items, which is a copy only if it lies in several pages.
func (l *list[T]) slice(start, end int) []T {
	switch offset := start & (pageSize - 1); {
	case start == end:
		return nil
	case l.whole != nil:
		return l.whole[start:end:end]
	case offset+end-start <= pageSize:
		return l.pages[start>>pageBits][offset:][: end-start : end-start]
	}
	items := huge.Make[T](end - start)
	l.copyTo(items, start, end)
	return items
}

// join makes the list one array. Nothing can be pushed afterwards.
func (l *list[T]) join(workers int) {
	if len(l.pages) <= 1 {
		return
	}
	const part = 8 * pageSize
	whole := huge.Make[T](l.size)
	_ = parallel.Do(workers, (l.size+part-1)/part, func(_, i int) error { // no part fails
		l.copyTo(whole[i*part:], i*part, min((i+1)*part, l.size))
		return nil
	})
	l.whole, l.pages, l.room = whole, appendPages(nil, whole, pageSize), l.size
}

func (l *list[T]) bytes() int64 { return huge.Bytes[T](l.room) }
