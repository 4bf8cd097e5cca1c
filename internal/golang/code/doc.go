// Package code defines the register code that package compile writes and
// package machine runs.
//
// # Values
//
// Memory has the layout that Go gives it on a 64-bit little-endian target. A
// pointer is one word: an object number in the high half and a byte offset in
// the low half, so interior pointers, slices and ordinary uses of unsafe need
// no special case. A string is (pointer, length), a slice is (pointer, length,
// capacity), and an interface is (pointer to type descriptor, data), where data
// is the value itself if that is pointer-shaped and points to a copy otherwise.
// Functions, maps and channels are pointers.
//
// # Frames
//
// A register is a byte offset into the running function's frame. It starts on a
// word. A number fills its whole word, sign- or zero-extended; any other value
// lies in its register as it lies in memory. Nothing ever points into a frame.
//
// A frame opens with the parameters and then, for a closure, the pointer to it.
// A caller writes these just past its own frame, where the callee's will begin.
// Return copies the results into the register that the call names.
//
// # States
//
// Each register has one type for the life of the function, so a frame is a fixed
// list of [Slot]s. A [Site] is a place where a frame can be saved, with the
// slots that are live there.
package code
