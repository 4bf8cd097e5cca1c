package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A limit bounds the whole folder.
type limit struct {
	bytes   int64
	entries int
}

var defaultLimit = limit{bytes: 64 << 20, entries: 256}

// useInterval is how far an entry's time may lag behind its last use.
const useInterval = time.Minute

// isEntry also matches the draft that a killed run leaves.
func isEntry(name string) bool {
	stem, _, _ := strings.Cut(name, ".")
	sum, err := hex.DecodeString(stem)
	return err == nil && len(sum) == sha256.Size
}

// trim removes the entries that have gone unused for longest, down to the limit.
func (c *Cache) trim() {
	listed, _ := os.ReadDir(c.dir)
	var entries []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil && isEntry(entry.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, entry := range entries {
		total += entry.Size()
		if total > c.limit.bytes || i >= c.limit.entries {
			_ = os.Remove(filepath.Join(c.dir, entry.Name())) // another run may have been first
		}
	}
}
