package language

import (
	"iter"
	"math/rand/v2"
	"strings"
)

var (
	litter []byte
	shelf  = map[string]*int{}
)

// churn makes 20 MiB of garbage, which is enough for two collections, in objects
// that would overwrite any that were freed too soon.
func churn() {
	for range 320 {
		litter = make([]byte, 64<<10)
		clutter := &record{flag: true, link: &record{}}
		clutter.inner.name = strings.Repeat("x", 9)
	}
	litter = nil
}

// survivors holds n through every kind of reference, and through nothing else.
func survivors(n int) (log []any) {
	interior := &(&record{inner: struct {
		small int16
		name  string
	}{small: int16(n)}}).inner.small
	window := []*int{nil, new(n), nil}[:1]
	text := strings.Repeat("ab", 2+n&1)[1:]
	boxed := any([2]*int{1: new(n)})
	table := map[*int]*int{new(n): new(n + 1)}
	captured := new(n)
	closure := func() int { return *captured }
	shelf["held"] = new(n)
	next, stop := iter.Pull(func(yield func(*int) bool) { held := new(n); _ = yield(nil) && yield(held) })
	defer stop()
	next()
	defer func(argument *int) {
		churn()
		log = append(log, *argument, *recover().(*int))
	}(new(n))
	for key, value := range table {
		table = nil
		churn()
		log = append(log, *key, *value)
	}
	pulled, _ := next()
	log = append(log, *interior, *window[:2][1], text, *boxed.([2]*int)[1], closure(), *shelf["held"], *pulled)
	panic(new(n))
}

func CollectionLosesNothing() any { return survivors(rand.IntN(2)) }

func CollectionKeepsWideDraws() any {
	cells := []*int{new(rand.IntN(257))}
	churn()
	return *cells[0] > 200
}
