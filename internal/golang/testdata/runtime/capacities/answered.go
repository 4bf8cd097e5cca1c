// Package capacities uses slices to which Go's compiler may give a buffer on the stack.
package capacities

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sort"
)

func upTo(n int) []int {
	var s []int
	for i := range n {
		s = append(s, i)
	}
	return s
}

func walk(path []int, depth int, found *[]string) {
	if depth == 0 {
		*found = append(*found, fmt.Sprint(path))
		return
	}
	walk(append(path, rand.IntN(2)), depth-1, found)
	walk(append(path, depth), depth-1, found)
}

func Paths() string {
	var found []string
	walk(nil, 3, &found)
	return fmt.Sprint(found)
}

func LongPaths() int {
	total := 0
	var down func(path []int)
	down = func(path []int) {
		if total += path[len(path)-1] * path[0]; len(path) < 14 {
			down(append(path, 1, 2))
			down(append(path, 3))
		}
	}
	down(append(upTo(0), rand.IntN(3)))
	return total
}

func pushSorted(s []int, x int) []int {
	s = append(s, x)
	for i := len(s) - 1; i > 0 && s[i] < s[i-1]; i-- {
		s[i], s[i-1] = s[i-1], s[i]
	}
	return s
}

func SortsInField() string {
	holder := new(struct{ items []int })
	for range 5 {
		holder.items = pushSorted(holder.items, rand.IntN(3))
	}
	return fmt.Sprint(holder.items)
}

func SortsMany() int {
	var s []int
	for i := range 600 {
		s = pushSorted(s, -i)
	}
	return s[rand.IntN(3)]
}

func Inserts() string {
	s := upTo(1 + rand.IntN(4))
	s = slices.Insert(s, rand.IntN(2), 9)
	s = slices.Delete(slices.Grow(s, 3), 0, 1)
	sort.Ints(s)
	return fmt.Sprint(s)
}

func Clipped() string {
	base := slices.Clip(upTo(1 + rand.IntN(3)))
	left, right := append(base, 7), append(base, 8)
	return fmt.Sprint(left, right, cap(base))
}

func Queue() string {
	queue := upTo(3)
	for range 6 {
		queue = append(queue[1:], queue[0]+rand.IntN(2))
	}
	return fmt.Sprint(queue)
}

func ReusesBuffer() string {
	buffer, text := upTo(1), ""
	for range 3 {
		text += fmt.Sprint(append(buffer[:0], upTo(1+rand.IntN(3))...))
	}
	return text
}

func KeepsOld() string {
	old := upTo(1 + rand.IntN(3))
	longer := append(old, 5)
	longer[len(old)] += rand.IntN(2)
	return fmt.Sprint(old, longer)
}

func Converges() int { return cap(upTo(4 + 30*rand.IntN(3))) }

var escaped []int

func OnTheHeap() bool {
	escaped = nil
	for range 1 + rand.IntN(4) {
		escaped = append(escaped, 0)
	}
	left, right := append(escaped, 7), append(escaped, 8)
	return left[len(escaped)] == right[len(escaped)]
}

func ConstantText() string {
	const word = "abc"
	prefix, runes := []byte(word), []rune("héllo")
	left, right := append(prefix, byte('0'+rand.IntN(2))), append(prefix, 'y')
	return fmt.Sprint(string(left), string(right), cap(prefix), cap(runes))
}

func Buffers() string {
	buffer := bytes.NewBuffer([]byte(fmt.Sprint(rand.IntN(2))))
	buffer.WriteString("more than eight bytes")
	return buffer.String()
}

func Reflected() string {
	v := reflect.ValueOf(upTo(1 + rand.IntN(3)))
	return fmt.Sprint(reflect.Append(v.Slice(1, v.Len()), v.Index(0)))
}
