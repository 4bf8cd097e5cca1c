package stacks

import "runtime"

func NilMap() (line int) {
	defer func() {
		_ = recover()
		_, _, line, _ = runtime.Caller(2) // refused: counts its calls
	}()
	table[0] = 1
	return 0
}
