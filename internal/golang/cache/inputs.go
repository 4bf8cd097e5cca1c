package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// An Input is something on disk that a result was worked out from. It need not
// exist. Symbolic links are followed.
type Input struct {
	Path string
	Kind Kind
}

// A Kind says what matters about an input.
type Kind uint8

// The kinds of input.
const (
	// Content is a file's bytes, or just that a folder is there.
	Content Kind = iota
	// Sources is the names and bytes of the source files in a folder.
	Sources
	// InstalledSources is for a folder that nobody is meant to edit. It is the
	// names, sizes, times and inodes of the Go files, tests apart.
	InstalledSources
)

// sourceExtensions are those that the go command looks at.
var sourceExtensions = strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

func (k Kind) covers(name string) bool {
	if k == InstalledSources {
		return filepath.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go")
	}
	return slices.Contains(sourceExtensions, filepath.Ext(name))
}

// A Snapshot says what some inputs were like.
type Snapshot struct {
	Inputs []Input
	Sums   [][sha256.Size]byte
}

// Take returns a snapshot for work that began at the given time. It fails if an
// input is unreadable, or may have changed since then: the work might have seen
// it either way.
func Take(inputs []Input, began time.Time) (Snapshot, bool) {
	snapshot := Snapshot{inputs, make([][sha256.Size]byte, len(inputs))}
	return snapshot, all(len(inputs), func(i int) bool {
		r := reading{key: NewKey(), before: began}
		r.read(inputs[i])
		snapshot.Sums[i] = r.sum()
		return !r.failed
	})
}

// Holds reports whether every input is still as it was.
func (s Snapshot) Holds() bool {
	return len(s.Sums) == len(s.Inputs) && all(len(s.Inputs), func(i int) bool {
		r := reading{key: NewKey()}
		r.read(s.Inputs[i])
		return !r.failed && r.sum() == s.Sums[i]
	})
}

// all tests 0 to n-1 in parallel.
func all(n int, test func(i int) bool) bool {
	var failed atomic.Bool
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && !failed.Load(); i++ {
		group.Go(func() error {
			if !test(i) {
				failed.Store(true)
			}
			return nil
		})
	}
	return group.Wait() == nil && !failed.Load()
}

// A reading hashes one input.
type reading struct {
	key    Key
	before time.Time // unless it is zero, a change since then is a failure
	failed bool
}

func (r *reading) sum() [sha256.Size]byte { return [sha256.Size]byte(r.key.hash.Sum(nil)) }

func (r *reading) read(input Input) {
	info, err := os.Stat(input.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR):
		r.key.Add("absent")
	case err != nil:
		r.failed = true
	case info.Mode().IsRegular():
		text, err := os.ReadFile(input.Path)
		r.failed = r.failed || err != nil
		r.key.Add("file")
		r.key.AddBytes(text)
	case info.IsDir() && input.Kind != Content:
		r.readFolder(input)
	default:
		r.key.Add(info.Mode().Type().String())
	}
	r.checkSettled(input.Path) // last, so that it covers the reading too
}

func (r *reading) readFolder(folder Input) {
	entries, err := os.ReadDir(folder.Path)
	r.failed = r.failed || err != nil
	r.key.Add("folder")
	var stamp []byte
	for _, entry := range entries {
		name := entry.Name()
		if !folder.Kind.covers(name) {
			continue
		}
		path := folder.Path + string(filepath.Separator) + name
		r.key.Add(name)
		if folder.Kind == Sources {
			r.read(Input{path, Content})
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			r.failed = true
			return
		}
		r.failed = r.failed || r.isRecent(info)
		stamp = appendStamp(stamp[:0], info)
		r.key.AddBytes(stamp)
	}
}

// checkSettled looks at the time of a file, and of the link to it. For a missing
// one, the nearest folder tells when it may have gone.
func (r *reading) checkSettled(path string) {
	if r.before.IsZero() {
		return
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if link, err := os.Lstat(path); err == nil {
			target, err := os.Stat(path)
			r.failed = r.failed || r.isRecent(link) || err == nil && r.isRecent(target)
			return
		}
	}
}

// isRecent allows for the coarse clocks of file systems.
func (r *reading) isRecent(info fs.FileInfo) bool {
	at, tick := changed(info), Tick
	if at.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return !r.before.IsZero() && at.Add(tick).After(r.before)
}

// Tick is how long inputs must have rested before work on them can be kept.
const Tick = 50 * time.Millisecond

func appendStamp(stamp []byte, info fs.FileInfo) []byte {
	for _, n := range [...]int64{info.Size(), info.ModTime().UnixNano(), changed(info).UnixNano(), int64(inode(info))} {
		stamp = binary.AppendVarint(stamp, n)
	}
	return stamp
}
