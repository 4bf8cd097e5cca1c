package atomic

import (
	"unsafe"

	"odds/machine"
)

// With one goroutine, every operation is atomic.

type oddsInteger interface {
	int32 | int64 | uint32 | uint64 | uintptr
}

func oddsLoad[T any](addr *T) T {
	machine.Synchronise()
	return *addr
}

func oddsSwap[T any](addr *T, value T) (old T) {
	machine.Synchronise()
	old, *addr = *addr, value
	return old
}

func oddsCompareAndSwap[T comparable](addr *T, old, value T) bool {
	machine.Synchronise()
	if *addr != old {
		return false
	}
	*addr = value
	return true
}

func oddsAdd[T oddsInteger](addr *T, delta T) T {
	machine.Synchronise()
	*addr += delta
	return *addr
}

func LoadInt32(addr *int32) int32                          { return oddsLoad(addr) }
func StoreInt32(addr *int32, val int32)                    { oddsSwap(addr, val) }
func SwapInt32(addr *int32, val int32) int32               { return oddsSwap(addr, val) }
func CompareAndSwapInt32(addr *int32, old, val int32) bool { return oddsCompareAndSwap(addr, old, val) }
func AddInt32(addr *int32, delta int32) int32              { return oddsAdd(addr, delta) }
func AndInt32(addr *int32, mask int32) int32               { return oddsSwap(addr, *addr&mask) }
func OrInt32(addr *int32, mask int32) int32                { return oddsSwap(addr, *addr|mask) }

func LoadInt64(addr *int64) int64                          { return oddsLoad(addr) }
func StoreInt64(addr *int64, val int64)                    { oddsSwap(addr, val) }
func SwapInt64(addr *int64, val int64) int64               { return oddsSwap(addr, val) }
func CompareAndSwapInt64(addr *int64, old, val int64) bool { return oddsCompareAndSwap(addr, old, val) }
func AddInt64(addr *int64, delta int64) int64              { return oddsAdd(addr, delta) }
func AndInt64(addr *int64, mask int64) int64               { return oddsSwap(addr, *addr&mask) }
func OrInt64(addr *int64, mask int64) int64                { return oddsSwap(addr, *addr|mask) }

func LoadUint32(addr *uint32) uint32             { return oddsLoad(addr) }
func StoreUint32(addr *uint32, val uint32)       { oddsSwap(addr, val) }
func SwapUint32(addr *uint32, val uint32) uint32 { return oddsSwap(addr, val) }
func CompareAndSwapUint32(addr *uint32, old, val uint32) bool {
	return oddsCompareAndSwap(addr, old, val)
}
func AddUint32(addr *uint32, delta uint32) uint32 { return oddsAdd(addr, delta) }
func AndUint32(addr *uint32, mask uint32) uint32  { return oddsSwap(addr, *addr&mask) }
func OrUint32(addr *uint32, mask uint32) uint32   { return oddsSwap(addr, *addr|mask) }

func LoadUint64(addr *uint64) uint64             { return oddsLoad(addr) }
func StoreUint64(addr *uint64, val uint64)       { oddsSwap(addr, val) }
func SwapUint64(addr *uint64, val uint64) uint64 { return oddsSwap(addr, val) }
func CompareAndSwapUint64(addr *uint64, old, val uint64) bool {
	return oddsCompareAndSwap(addr, old, val)
}
func AddUint64(addr *uint64, delta uint64) uint64 { return oddsAdd(addr, delta) }
func AndUint64(addr *uint64, mask uint64) uint64  { return oddsSwap(addr, *addr&mask) }
func OrUint64(addr *uint64, mask uint64) uint64   { return oddsSwap(addr, *addr|mask) }

func LoadUintptr(addr *uintptr) uintptr              { return oddsLoad(addr) }
func StoreUintptr(addr *uintptr, val uintptr)        { oddsSwap(addr, val) }
func SwapUintptr(addr *uintptr, val uintptr) uintptr { return oddsSwap(addr, val) }
func CompareAndSwapUintptr(addr *uintptr, old, val uintptr) bool {
	return oddsCompareAndSwap(addr, old, val)
}
func AddUintptr(addr *uintptr, delta uintptr) uintptr { return oddsAdd(addr, delta) }
func AndUintptr(addr *uintptr, mask uintptr) uintptr  { return oddsSwap(addr, *addr&mask) }
func OrUintptr(addr *uintptr, mask uintptr) uintptr   { return oddsSwap(addr, *addr|mask) }

func LoadPointer(addr *unsafe.Pointer) unsafe.Pointer                     { return oddsLoad(addr) }
func StorePointer(addr *unsafe.Pointer, val unsafe.Pointer)               { oddsSwap(addr, val) }
func SwapPointer(addr *unsafe.Pointer, val unsafe.Pointer) unsafe.Pointer { return oddsSwap(addr, val) }
func CompareAndSwapPointer(addr *unsafe.Pointer, old, val unsafe.Pointer) bool {
	return oddsCompareAndSwap(addr, old, val)
}

func (v *Value) Load() any { return oddsLoad(&v.v) }

func (v *Value) oddsCheck(operation string, val any) {
	if val == nil {
		panic("sync/atomic: " + operation + " of nil value into Value")
	}
	if v.v != nil && oddsTypeOf(&v.v) != oddsTypeOf(&val) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

func oddsTypeOf(v *any) unsafe.Pointer { return (*efaceWords)(unsafe.Pointer(v)).typ }

func (v *Value) Store(val any) {
	v.oddsCheck("store", val)
	oddsSwap(&v.v, val)
}

func (v *Value) Swap(val any) any {
	v.oddsCheck("swap", val)
	return oddsSwap(&v.v, val)
}

func (v *Value) CompareAndSwap(old, val any) bool {
	if val != nil && old != nil && oddsTypeOf(&old) != oddsTypeOf(&val) {
		panic("sync/atomic: compare and swap of inconsistently typed values")
	}
	v.oddsCheck("compare and swap", val)
	return oddsCompareAndSwap(&v.v, old, val)
}
