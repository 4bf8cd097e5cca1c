//go:build unix

package syscall

import "odds/machine"

func runtime_envs() []string { return machine.Environment() }
