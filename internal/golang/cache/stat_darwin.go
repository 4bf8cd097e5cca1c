package cache

import (
	"io/fs"
	"syscall"
	"time"
)

// changed returns the time of the last change, which no program can set back.
func changed(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
