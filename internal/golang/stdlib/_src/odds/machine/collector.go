package machine

import "unsafe"

// An Age counts what has happened since it was made, as far as the collector cares.
type Age struct {
	Collections uint8 // those that the program has asked for, up to 2
	units       uint8 // of allocation, up to 8
	// Finalizes makes the machine refuse once Go may have collected.
	Finalizes bool
}

// NewAge returns an Age that the machine keeps up.
func NewAge() *Age

// MayBeCollected reports whether Go has collected, or has allocated enough to.
func (a *Age) MayBeCollected() bool { return a.Collections > 0 || a.units == 8 }

// Collect counts a collection in every Age.
func Collect()

// Reachable reports whether the user's code can reach p other than through a
// value of weak's type in an interface.
func Reachable(p unsafe.Pointer, weak any) bool

// CalledByOwn reports whether the target called the caller, or any other code that
// is neither standard nor downloaded.
func CalledByOwn() bool
