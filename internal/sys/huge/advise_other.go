//go:build !linux

package huge

import "unsafe"

func populate(unsafe.Pointer, uintptr) {}

func advise(unsafe.Pointer, uintptr) {}
