package states

import (
	"math/rand/v2"
	"strings"
)

func TooLarge() int { return len(allocate(1 << 30)) }

func allocate(n int) []byte { return make([]byte, n) }

type node struct{ next *node }

var large [1000]int

// Everything counts heads in each kind of value that a state saves in a way of its own.
func Everything() (sum int) {
	var list *node
	var boxed any = 0
	counted, text := 0, strings.Repeat("x", 40)
	count := func() { counted++ }
	keys, array, many := map[int]bool{}, make([]int, 1000), make([]*int, 1000)
	wide := rand.Uint64()
	defer func() { sum += counted }()
	for range 3 {
		if rand.IntN(2) == 1 {
			list, boxed, text = &node{list}, boxed.(int)+1, text+"x"
			keys[len(keys)] = true
			array[500]++
			large[999]++
			count()
		}
	}
	if wide < 1<<63 {
		sum = 100
	}
	for ; list != nil; list = list.next {
		sum++
	}
	if many[999] == nil {
		sum += boxed.(int) + len(text[40:]) + len(keys) + array[500] + large[999]
	}
	return sum
}
