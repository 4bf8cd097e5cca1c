//go:build unix

package process

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the command a process group, which its children inherit.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killFamily(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

// sweep ends the children of a process that has ended. Most often there are none.
func sweep(p *os.Process) { _ = killFamily(p) }
