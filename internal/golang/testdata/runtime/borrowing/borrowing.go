// Package borrowing changes the bytes of strings that it has made with package unsafe.
package borrowing

import (
	"math/rand/v2"
	"unsafe"
)

func borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func ReusedBuffer() string {
	buffer := make([]byte, 3)
	var names []string
	for range 3 {
		buffer[1] = byte('a' + rand.IntN(2))
		names = append(names, borrow(buffer[1:2]))
	}
	return names[0] + names[1] + names[2]
}

func Cast() string {
	buffer := make([]byte, 40)
	text := *(*string)(unsafe.Pointer(&buffer))
	buffer[39] = byte('a' + rand.IntN(2))
	buffer[38] = byte('a' + rand.IntN(2))
	return text[38:]
}

var (
	shared  [4]byte
	initial = []byte("abc")
	early   = borrow(initial)
)

func Variable() string {
	shared[0] = 'x'
	text := borrow(shared[:1])
	shared[0] += byte(rand.IntN(2))
	return text
}

func FromInitialiser() string {
	text := early
	initial[0] = byte('0' + rand.IntN(2))
	return text
}

func Field() string {
	record := &struct {
		next  *int
		bytes [2]byte
	}{}
	text := borrow(record.bytes[:])
	record.bytes = [2]byte{'a', byte('a' + rand.IntN(2))}
	return text
}

func Large() string {
	buffer := make([]byte, 8192)
	buffer[0] = byte('a' + rand.IntN(2))
	text := borrow(buffer[5000:5002])
	buffer[5000] = buffer[0] + byte(rand.IntN(2))
	buffer[5001] = byte('a' + rand.IntN(2))
	return text
}

func OnlyTheString() string {
	text := borrow([]byte{'a', byte('a' + rand.IntN(2)), 'c'})[1:]
	return text[rand.IntN(2):]
}
