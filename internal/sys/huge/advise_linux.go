package huge

import (
	"syscall"
	"unsafe"
)

// Both calls are only hints, so their failure does not matter.

func populate(array unsafe.Pointer, size uintptr) {
	const populateWrite = 23 // MADV_POPULATE_WRITE, from Linux 5.14
	start := uintptr(array) &^ uintptr(syscall.Getpagesize()-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, uintptr(array)+size-start, populateWrite)
}

// advise takes in the pages at both ends, which would otherwise stay small.
func advise(array unsafe.Pointer, size uintptr) {
	const page = 2 << 20
	start, end := uintptr(array)&^(page-1), (uintptr(array)+size+page-1)&^(page-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_HUGEPAGE)
}
