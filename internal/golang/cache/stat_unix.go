//go:build linux || darwin

package cache

import (
	"io/fs"
	"os"
	"syscall"
)

func inode(info fs.FileInfo) uint64 { return info.Sys().(*syscall.Stat_t).Ino }

// isPrivate reports whether only this user can write to a folder.
func isPrivate(info fs.FileInfo) bool {
	return info.Mode().Perm()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
