package syscall

import "odds/machine"

func init() {}

func Exit(code int)    { machine.Exit(code) }
func Getpagesize() int { return machine.PageSize() }
