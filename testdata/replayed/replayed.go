// Package replayed holds programs whose draws are hard to write down again.
package replayed

import (
	crypto "crypto/rand"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"time"

	"github.com/odds/odds/choice"
)

// Bands narrows one float several times, with another draw between.
func Bands() string {
	x := rand.Float64()
	switch coin := rand.IntN(2); {
	case x < 0.1:
		return "low"
	case coin == 0 && 3*x > 2:
		return "high"
	}
	return fmt.Sprint(int(4*x), rand.Float32() < 0.25)
}

func Wide() (uint64, bool) {
	x := rand.Uint64()
	return x % 3, rand.IntN(2) == 0 && x>>60 == 15
}

func Needle() bool { return rand.IntN(1e9) == 123456789 }

func Bytes() (byte, bool) {
	var b [4]byte
	crypto.Read(b[:])
	n, _ := crypto.Int(crypto.Reader, big.NewInt(3))
	return b[1] & 3, b[3] > 200 && n.Sign() == 0
}

func Ends() int {
	switch choice.Weighted(1, 2, 0, 3, 4, 5, 6) {
	case 0:
		panic("no\tluck \"`\xff")
	case 1:
		os.Exit(3)
	case 3:
		select {}
	case 4:
		for {
		}
	case 5:
		for on := false; ; on = on != (rand.IntN(3) == 0) {
			if on && rand.IntN(2) == 2 {
				break
			}
		}
	}
	return 1
}

func Maps() (sum int) {
	for key := range map[int]bool{1: true, 10: true, 100: true} {
		sum += key * rand.IntN(2)
	}
	return sum
}

func Select() int {
	a, b := make(chan int, 1), make(chan int, 1)
	a <- 1
	b <- 2
	time.Sleep(time.Duration(rand.Int64N(1e9)))
	select {
	case n := <-a:
		return n
	case n := <-b:
		return n
	}
}

func Retry() []int {
	for !choice.Coin(0.25) {
	}
	return rand.Perm(3)
}

func Range() (float64, int) { return rand.Float64(), rand.IntN(1e9) }

// Climb has no last state, and ends only after a long time.
func Climb() int {
	var a, b, c, d int
	for height = 0; height < 200; height++ {
		a, b, c, d = b, c, d, (a*7+rand.IntN(4))%1009
	}
	return a
}

var height int

// Serve never ends, and never repeats a state.
func Serve() {
	for {
		height += rand.IntN(2)
	}
}
