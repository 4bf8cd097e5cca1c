package language

import "math/rand/v2"

var (
	oddBlock []byte
	lastByte *byte
)

// OddArena makes the machine's arena grow by an odd size, and then fills it.
func OddArena() int {
	oddBlock = make([]byte, 200001)
	oddBlock = nil
	coin := rand.IntN(2)
	for range 200000 {
		lastByte = new(byte)
	}
	lastByte = nil
	return coin
}
