package syscall

import "odds/machine"

func init() {}

func runtime_envs() []string { return machine.Environment() }
func Exit(code int)          { machine.Exit(code) }
func Getpagesize() int       { return 4096 }
