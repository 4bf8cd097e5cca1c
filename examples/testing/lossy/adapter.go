package lossy

import (
	_ "embed"
	"strconv"

	"github.com/odds/odds/mbt"
)

//go:embed receiver.py
var receiver string

// Faults are those that can be planted in the receiver.
var Faults = []string{
	"delivers a repeat", "window too wide", "window does not wrap", "repeat overwrites",
	"drains one frame", "slot not cleared", "wrap empties buffer", "garbled frame evicts",
}

// Adapter runs the receiver, which is correct if fault is empty. It needs python3.
func Adapter(seed uint64, fault string) mbt.Adapter {
	return &mbt.Command{
		Args:  []string{"python3", "-I", "-S", "-c", receiver, strconv.FormatUint(seed, 10), fault},
		Reuse: true, Lockstep: true,
	}
}
