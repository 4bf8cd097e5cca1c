// Package hostile passes the limits, or tries to crash the machine. The tests
// run it with small limits.
package hostile

import (
	"math/rand/v2"
	"unsafe"
)

// refuse hostile.go --max-steps
func Counts() int {
	for i := 0; ; i++ {
		if i < 0 {
			return i
		}
	}
}

// refuse hostile.go --max-steps
func CountsBesideLazy() bool {
	f := rand.Float64()
	return Counts() > 0 && f < 0.5
}

// refuse hostile.go --max-steps
func CountsOnEveryBranch() int { return rand.IntN(200) + 200*rand.IntN(200) + Counts() }

// refuse hostile.go --max-alloc
func Appends() int {
	var blocks [][]byte
	for len(blocks) >= 0 {
		blocks = append(blocks, make([]byte, 1<<16))
	}
	return len(blocks)
}

// refuse hostile.go --max-alloc
func AllocatesAtOnce() int { return len(make([]byte, 1<<40+rand.IntN(2))) }

func deeper(n int) int { return deeper(n+1) + 1 }

// refuse hostile.go --max-depth
func Recurses() int { return deeper(0) }

func heavier(load [10000]int) int { return heavier(load) + 1 }

// refuse hostile.go stack --max-alloc
func RecursesWithLargeFrames() int { return heavier([10000]int{}) }

// refuse hostile.go --max-width
func Squares() int {
	x := rand.IntN(5000)
	return x * x % 7
}

// refuse holds itself
func CyclicSlice() any {
	s := []any{nil}
	s[0] = s
	return s
}

type ring struct{ next *ring }

// want &{0x?}=1
func CyclicPointer() any {
	r := &ring{}
	r.next = r
	return r
}

// refuse hostile.go unsafe outside
func ReadsPastAnObject() int { return *(*int)(unsafe.Add(unsafe.Pointer(new(int)), 1<<20)) }

// refuse unsafe outside
func StretchesAString() string { return unsafe.String(new(byte), 1<<20) }

// refuse hostile.go unsafe constant
func WritesAConstant() string {
	*unsafe.StringData("hello") = 'j'
	return "hello"
}

// refuse unsafe
func ForgesAnInterface() (forged any) {
	*(*[2]uintptr)(unsafe.Pointer(&forged)) = [2]uintptr{77, 88}
	return forged
}

// refuse 64 MiB print
func PrintsTooMuch() any {
	text := string(make([]byte, 4<<20))
	return [...]string{text, text, text, text, text, text, text, text, text, text, text, text, text, text, text, text, text}
}
