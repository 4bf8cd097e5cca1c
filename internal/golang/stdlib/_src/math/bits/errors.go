package bits

import "odds/machine"

func Div32(hi, lo, y uint32) (quo, rem uint32) {
	if y != 0 && y <= hi {
		machine.PanicRuntime("integer overflow")
	}
	whole := uint64(hi)<<32 | uint64(lo)
	return uint32(whole / uint64(y)), uint32(whole % uint64(y))
}
