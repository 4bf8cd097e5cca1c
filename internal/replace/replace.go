// Package replace writes files so that a failure or a kill leaves no half of one.
package replace

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A File is a name and what to write there. Write may leave errors to the
// writer, which keeps its first, but should stop once the context has ended.
type File struct {
	Name  string
	Write func(*bufio.Writer) error
	// Apart means that Write shares nothing that changes, so it may run beside the others.
	Apart bool
}

// Files writes each file under a temporary name. Once all are whole, and unless
// ctx has ended, it removes the stale files and renames the new ones.
func Files(ctx context.Context, files []File, stale ...string) error {
	paths, drafts := make([]string, len(files)), make([]string, len(files))
	for i, f := range files {
		if err := Check(f.Name); err != nil {
			return err
		}
		paths[i], drafts[i] = locate(f.Name)
		defer func() { _ = os.Remove(drafts[i]) }() // gone already, on success
	}
	var apart sync.WaitGroup
	failures := make([]error, len(files))
	for i, f := range files {
		if f.Apart {
			apart.Go(func() { failures[i] = f.draft(drafts[i]) })
		} else if failures[i] = f.draft(drafts[i]); failures[i] != nil {
			break
		}
	}
	apart.Wait()
	for i, f := range files {
		if err := cmp.Or(ctx.Err(), failures[i]); err != nil {
			return cannot("write", f.Name, err)
		}
	}
	for _, name := range stale {
		if err := os.Remove(name); err != nil {
			return cannot("remove", name, err)
		}
	}
	for i, f := range files {
		if err := os.Rename(drafts[i], paths[i]); err != nil {
			return cannot("write", f.Name, err)
		}
	}
	return nil
}

// locate follows a link, and picks a temporary name beside the file.
func locate(name string) (path, draft string) {
	resolved, _ := filepath.EvalSymlinks(name)
	path = cmp.Or(resolved, name)
	return path, filepath.Join(filepath.Dir(path), ".odds-"+rand.Text()[:10]+".tmp")
}

func (f File) draft(path string) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if earlier, err := os.Stat(f.Name); err == nil {
		_ = out.Chmod(earlier.Mode().Perm()) // not every file system can
	}
	w := bufio.NewWriterSize(out, 256<<10)
	return cmp.Or(f.Write(w), w.Flush(), out.Close())
}

// Check catches a mistyped path before long work is lost to it.
func Check(name string) error {
	if info, err := os.Stat(filepath.Dir(name)); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", name, filepath.Dir(name))
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it exists and is not a regular file", name)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannot("write", name, err)
	}
	return nil
}

// Writable is Check, and also tries whether the folder takes a new file.
func Writable(name string) error {
	if err := Check(name); err != nil {
		return err
	}
	_, draft := locate(name)
	err := File{Name: name, Write: func(*bufio.Writer) error { return nil }}.draft(draft)
	if err = cmp.Or(err, os.Remove(draft)); err != nil {
		return cannot("write", name, err)
	}
	return nil
}

// Exists reports whether there is a file of that name.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// Same reports whether two names are those of one existing file.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// cannot reports on the name that the user knows, not the temporary one.
func cannot(verb, name string, err error) error {
	var path *fs.PathError
	if errors.As(err, &path) {
		err = path.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, name, err)
}
