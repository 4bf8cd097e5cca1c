package slog

import "unsafe"

// A float's bytes are only moved, so a lazy one stays lazy.

func Float64Value(v float64) Value {
	return Value{num: *(*uint64)(unsafe.Pointer(&v)), any: KindFloat64}
}

func (v Value) float() float64 { return *(*float64)(unsafe.Pointer(&v.num)) }
