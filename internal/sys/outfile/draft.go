package outfile

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A draft is a file that is being written, in the folder of the one that it will replace.
// Where the system allows, it has no name until it is whole, so no kill can leave it behind.
type draft struct {
	file *os.File
	name string // temporary
}

// named holds the drafts that have a name on disk. Its lock covers each change of a name.
var named = struct {
	sync.Mutex
	drafts map[*draft]bool
}{drafts: map[*draft]bool{}}

// Abandon removes the drafts of a process that is about to exit. It waits for files
// that are being given their names, and blocks all later writing.
func Abandon() {
	named.Lock()
	for d := range named.drafts {
		d.remove()
	}
}

// newDraft takes the permissions of the earlier file, unless that is nil.
func newDraft(folder string, earlier fs.FileInfo) (*draft, error) {
	mode := fs.FileMode(0o666)
	if earlier != nil {
		mode = earlier.Mode().Perm()
	}
	d := &draft{name: filepath.Join(folder, ".odds-"+rand.Text()[:10]+".tmp")}
	if err := d.create(folder, mode); err != nil {
		return nil, err
	}
	if earlier != nil {
		_ = d.file.Chmod(mode) // undoes the umask, if the file system has modes
	}
	return d, nil
}

func (d *draft) create(folder string, mode fs.FileMode) (err error) {
	d.file, err = createUnnamed(folder, mode)
	if err == nil {
		return nil
	}
	named.Lock()
	defer named.Unlock()
	d.file, err = os.OpenFile(d.name, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		named.drafts[d] = true
	}
	return err
}

// discard does nothing to a draft that is nil, or has been committed.
func (d *draft) discard() {
	if d != nil {
		named.Lock()
		defer named.Unlock()
		d.remove()
	}
}

// remove needs the lock.
func (d *draft) remove() {
	_ = d.file.Close()
	if named.drafts[d] {
		_ = os.Remove(d.name)
		delete(named.drafts, d)
	}
}

// finish closes the draft under its temporary name. It needs the lock.
func (d *draft) finish() error {
	if !named.drafts[d] {
		if err := giveName(d.file, d.name); err != nil {
			return err
		}
		named.drafts[d] = true
	}
	return d.file.Close()
}

// commit first does all that a full disk could stop, and only then touches the earlier files.
func commit(targets []*target) error {
	named.Lock()
	defer named.Unlock()
	for _, t := range targets {
		if t.draft == nil {
			continue
		}
		if err := t.draft.finish(); err != nil {
			return t.cannot(err)
		}
	}
	folders := map[string]bool{}
	for _, t := range targets {
		var err error
		switch {
		case t.stream:
			continue
		case t.Stale:
			err = os.Remove(t.Name)
		default:
			err = os.Rename(t.draft.name, t.path)
		}
		if err != nil {
			return t.cannot(err)
		}
		delete(named.drafts, t.draft)
		folders[filepath.Dir(t.path)] = true
	}
	for folder := range folders {
		syncFolder(folder)
	}
	return nil
}

// syncFolder makes new names outlast a crash. Not every system can.
func syncFolder(name string) {
	if folder, err := os.Open(name); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
