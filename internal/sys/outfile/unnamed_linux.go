package outfile

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// createUnnamed makes a file that vanishes with the process. Some file systems cannot.
func createUnnamed(folder string, mode fs.FileMode) (*os.File, error) {
	if _, err := os.Stat("/proc/self/fd"); err != nil { // giveName needs it
		return nil, err
	}
	return os.OpenFile(folder, os.O_RDWR|unix.O_TMPFILE, mode)
}

func giveName(file *os.File, name string) error {
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", file.Fd()), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
}
