package capacities

import (
	"math/rand/v2"
	"reflect"
	"unsafe"
)

func Forks() bool {
	var path []int
	path = append(path, rand.IntN(2))
	left, right := append(path, 7), append(path, 8)
	return left[1] == right[1] // refused: may or may not share
}

func ForksBetweenDraws() int {
	path := append([]int(nil), 1)
	left := append(path, rand.IntN(2))
	right := append(path, rand.IntN(2))
	i := rand.IntN(2)
	return right[i] + left[1] // refused: may or may not share
}

func ForksMoved() int {
	path := upTo(3)
	left := append(path, 7)
	_ = append(path, 8)
	return left[3] // refused: may or may not share
}

func WritesOld() int {
	old := append([]int(nil), 1)
	longer := append(old, 2)
	old[0] = 5 + rand.IntN(2)
	return longer[0] // refused: may or may not share
}

func KeepsElement() int {
	s := append([]int(nil), 1)
	first := &s[0]
	s = append(s, 2)
	s[0] = 5
	return *first // refused: may or may not share
}

func ForksEmpty() byte {
	text := ""
	empty := []byte(text)
	left := append(empty, 1)
	_ = append(empty, byte(rand.IntN(2)))
	return left[0] // refused: may or may not share
}

func ForksText() byte {
	text := "12345678"
	prefix := []byte(text)
	left := append(prefix, 'a')
	_ = append(prefix, 'b')
	return left[8] // refused: may or may not share
}

func ComparesAddresses() bool {
	old := append([]int(nil), 1)
	longer := append(old, 2)
	return &old[0] == &longer[0] // refused: compares an address
}

func Capacity() int {
	return cap(append([]string(nil), "a")) // refused: reads the capacity
}

func CapacityOfRunes() int {
	text := "abc"
	return cap([]rune(text)) // refused: reads the capacity
}

func CapacityByReflection() int {
	return reflect.ValueOf(upTo(3)).Cap() // refused: reads the capacity
}

func CapacityByHeader() int {
	s := upTo(3)
	return (*reflect.SliceHeader)(unsafe.Pointer(&s)).Cap // refused: reads the capacity
}

func Reslices() int {
	s := append([]int(nil), 1)
	return len(s[:3]) // refused: reslices past the length
}

func ReslicesByReflection() int {
	return reflect.ValueOf(upTo(3)).Slice(0, 4).Len() // refused: reslices past the length
}
