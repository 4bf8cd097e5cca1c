package reflectlite

import (
	"internal/abi"
	"unsafe"

	"odds/machine"
)

func chanlen(c unsafe.Pointer) int { return machine.Len((*machine.Chan)(c)) }

func Swapper(slice any) func(i, j int) {
	v := ValueOf(slice)
	if v.Kind() != abi.Slice || v.typ().Elem().Size() == 8 {
		return original_Swapper(slice)
	}
	elem := v.typ().Elem()
	return machine.Swapper(unsafe.Pointer(elem), *(*unsafe.Pointer)(v.ptr), v.Len(), elem.Size())
}
