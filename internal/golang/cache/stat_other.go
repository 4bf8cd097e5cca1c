//go:build !linux && !darwin

package cache

import (
	"io/fs"
	"runtime"
	"time"
)

func changed(info fs.FileInfo) time.Time { return info.ModTime() }

func inode(fs.FileInfo) uint64 { return 0 }

// isPrivate leaves Windows to the access list that the folder inherits.
func isPrivate(info fs.FileInfo) bool {
	return runtime.GOOS == "windows" || info.Mode().Perm()&0o022 == 0
}
