package dtmc

const pageSize = 1 << 10

// paged is a vector whose entries are taken out in order. It holds only the pages
// that have been written and not yet passed.
type paged[V any] struct {
	pages, spare []*[pageSize]V
}

func newPaged[V any](length int) paged[V] {
	return paged[V]{pages: make([]*[pageSize]V, (length+pageSize-1)/pageSize)}
}

func (p *paged[V]) at(i int32) *V {
	page := &p.pages[uint32(i)/pageSize]
	if *page == nil {
		*page = p.blankPage()
	}
	return &(*page)[uint32(i)%pageSize]
}

func (p *paged[V]) blankPage() (page *[pageSize]V) {
	if len(p.spare) == 0 {
		return new([pageSize]V)
	}
	page, p.spare = p.spare[len(p.spare)-1], p.spare[:len(p.spare)-1]
	return page
}

// take returns an entry for the last time. All before it must have been taken.
func (p *paged[V]) take(i int32) (value V) {
	entry := p.at(i)
	value, *entry = *entry, value
	if i%pageSize == pageSize-1 {
		p.spare, p.pages[i/pageSize] = append(p.spare, p.pages[i/pageSize]), nil
	}
	return value
}

// drop takes the entries from first up to end, and forgets them.
func (p *paged[V]) drop(first, end int32) {
	for i := first; i < end; i++ {
		p.take(i)
	}
}
