package big

import (
	"fmt"
	"slices"

	"odds/machine"
)

// Format prints an outcome that is still lazy as its bounds.
func (x *Int) Format(s fmt.State, verb rune) {
	if x == nil || s != machine.Blind || !slices.ContainsFunc(x.abs, func(w Word) bool { return machine.IsMany(w) }) {
		x.original_Format(s, verb)
		return
	}
	low, high := &Int{x.neg, slices.Clone(x.abs)}, &Int{x.neg, slices.Clone(x.abs)}
	for i, w := range x.abs {
		if least, greatest := machine.Span(w); least != nil {
			low.abs[i], high.abs[i] = least.(Word), greatest.(Word)
		}
	}
	low.abs = low.abs.norm()
	if x.neg {
		low, high = high, low
	}
	s.Write([]byte(low.String() + ".." + high.String()))
}
