package weak

import (
	"unsafe"

	"odds/machine"
)

// An oddsTarget is too large to be an interface's data word, so it is an object
// that the machine can tell by its type.
type oddsTarget struct {
	p unsafe.Pointer
	_ bool
}

type Pointer[T any] struct {
	_    [0]*T
	odds any // an oddsTarget, or nil
}

func Make[T any](ptr *T) Pointer[T] {
	if ptr == nil {
		return Pointer[T]{}
	}
	return Pointer[T]{odds: oddsTarget{p: unsafe.Pointer(ptr)}}
}

func (p Pointer[T]) Value() *T {
	target, ok := p.odds.(oddsTarget)
	if ok && !machine.Reachable(target.p, p.odds) {
		machine.Refuse("the program reads a weak pointer to something that Go may have collected", "keep that alive, as with runtime.KeepAlive")
	}
	return (*T)(target.p)
}
