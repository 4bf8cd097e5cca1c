// Package platform does what the processor, the compiler or the linker has a say in.
package platform

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
)

var extremes = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e19, -1e19, 5e9, -300.5, 70000}

func OutOfRange() string {
	f := extremes[rand.IntN(len(extremes))]
	g := float32(f)
	return fmt.Sprint(int8(f), int16(f), int32(f), int64(f), uint8(f), uint16(f), uint32(f), uint64(f), int32(g), uint32(g), uint64(g))
}

func KeysAlike() string { return fmt.Sprint(map[any]int{2: 0, 1: rand.IntN(2)}) }

func KeysUnread() int {
	fmt.Fprint(io.Discard, map[any]int{1: 0, "a": 1})
	return rand.IntN(2)
}

var sentinel = new(struct{})

func ZeroSizeAlike() string {
	local, copied := new(struct{}), sentinel
	return fmt.Sprint(local == nil, copied == sentinel)
}

var (
	hostAtStart, _ = os.Hostname()
	workers        = runtime.NumCPU()
)

func CarriesUnknowns() string {
	path, _ := os.Executable()
	coin := rand.IntN(2)
	fmt.Fprintln(io.Discard, path, hostAtStart, workers)
	return fmt.Sprint(coin, workers > 0, len(hostAtStart) > 0)
}

func SetsProcessors() int {
	runtime.GOMAXPROCS(runtime.NumCPU())
	runtime.GOMAXPROCS(2 + rand.IntN(2))
	return runtime.GOMAXPROCS(0)
}
