package platform

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
)

func KeysUnlike() string {
	return fmt.Sprint(map[any]int{1: 0, "a": 1}) // refused: keys of different types
}

func ZeroSize() bool {
	a, b := new(struct{}), new(struct{})
	return a == b // refused: size zero
}

func Shard() int {
	return rand.IntN(runtime.NumCPU()) // refused: number of processors
}

func Parallel() bool {
	return runtime.GOMAXPROCS(0) > 1 // refused: GOMAXPROCS
}

func Host() bool {
	host, _ := os.Hostname()
	if rand.IntN(2) == 0 {
		host, _ = os.Hostname()
	}
	return host == "localhost" // refused: name of the host
}

func Path() bool {
	path, _ := os.Executable()
	return len(path) == 8 // refused: path of the executable
}
