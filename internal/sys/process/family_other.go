//go:build !unix

package process

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

func killFamily(p *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() == nil {
		return nil
	}
	return p.Kill()
}

// sweep does nothing, since taskkill finds children only through a living parent.
func sweep(*os.Process) {}
