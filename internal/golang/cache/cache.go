// Package cache keeps the results of slow work between runs.
//
// An entry is found by a hash of all that it depends on, including the running
// executable, and carries a checksum. Whatever goes wrong with the folder or an
// entry is a miss, and never an error.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Variable is the environment variable that moves the cache, or turns it off.
const Variable = "ODDSCACHE"

// layout names the subfolder for entries of this format.
const layout = "entries-v1"

// A Cache is a folder of entries. A nil Cache keeps nothing.
type Cache struct {
	dir        string
	executable string
	limit      limit
}

// Open returns the user's cache, or nil if it is off or cannot be trusted.
func Open() (*Cache, error) {
	dir := os.Getenv(Variable)
	switch {
	case dir == "off":
		return nil, nil
	case dir == "":
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, nil
		}
		dir = filepath.Join(base, "odds")
	case !filepath.IsAbs(dir):
		return nil, fmt.Errorf("%s=%q is neither an absolute path nor off", Variable, dir)
	}
	dir = filepath.Join(dir, layout)
	if os.MkdirAll(dir, 0o700) != nil {
		return nil, nil
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !isPrivate(info) || executable() == "" {
		return nil, nil
	}
	return &Cache{dir: dir, executable: executable(), limit: defaultLimit}, nil
}

var started = time.Now()

// executable tells this build from any other. It is empty if that cannot be done.
var executable = sync.OnceValue(func() string {
	info, err := os.Stat("/proc/self/exe") // the file that runs, even if another now has its name
	if err != nil {
		name, _ := os.Executable()
		if info, err = os.Stat(name); err != nil || changed(info).After(started) {
			return ""
		}
	}
	return string(appendStamp(nil, info))
})

// A Key is a hash of what an entry depends on.
type Key struct{ hash hash.Hash }

// NewKey returns a key that starts with the given texts.
func NewKey(texts ...string) Key {
	key := Key{sha256.New()}
	key.Add(texts...)
	return key
}

// Add makes the key depend on more texts.
func (k Key) Add(texts ...string) {
	for _, text := range texts {
		k.AddBytes([]byte(text))
	}
}

// AddBytes is Add for one text.
func (k Key) AddBytes(text []byte) {
	k.hash.Write(binary.AppendUvarint(nil, uint64(len(text))))
	k.hash.Write(text)
}

func (c *Cache) name(key Key) string {
	sum := sha256.Sum256(key.hash.Sum([]byte(c.executable)))
	return hex.EncodeToString(sum[:])
}

// checksum covers the name too, so that one entry cannot pass for another.
func checksum(name string, content []byte) []byte {
	sum := NewKey(name)
	sum.AddBytes(content)
	return sum.hash.Sum(nil)
}

// Get returns the value that was put under a key.
func Get[T any](c *Cache, key Key) (value T, ok bool) {
	if c == nil {
		return value, false
	}
	name := c.name(key)
	path := filepath.Join(c.dir, name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > c.limit.bytes {
		return value, false
	}
	data, err := os.ReadFile(path)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(name, data[sha256.Size:])) {
		return value, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > useInterval {
		_ = os.Chtimes(path, now, now) // at worst it is trimmed early
	}
	return value, gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(&value) == nil
}

// Put keeps a value, which encoding/gob must accept, if it can.
func Put[T any](c *Cache, key Key, value T) {
	var content bytes.Buffer
	if c == nil || gob.NewEncoder(&content).Encode(value) != nil || int64(content.Len()) > c.limit.bytes/4 {
		return
	}
	name := c.name(key)
	draft, err := os.CreateTemp(c.dir, name+".*")
	if err != nil {
		return
	}
	_, err = draft.Write(append(checksum(name, content.Bytes()), content.Bytes()...))
	if draft.Close() != nil || err != nil || os.Rename(draft.Name(), filepath.Join(c.dir, name)) != nil {
		_ = os.Remove(draft.Name())
	}
	c.trim()
}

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
