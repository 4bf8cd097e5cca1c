// Package outfile is the one way in which odds writes a file that the user has named.
//
// It replaces only a file that odds wrote, which it knows by a [Mark]. Any other needs
// Force, and an input of the run is never replaced. A file is written whole or not at
// all. A pipe or a device is written to as it is.
package outfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/odds/odds/internal/sys/budget"
)

// A File is a name and what to write there.
type File struct {
	Name string
	Mark Mark
	// Write may leave errors to the writer, which keeps its first, but should stop
	// once the context has ended. [Guard.Check] does not call it.
	Write func(*bufio.Writer) error
	// Apart means that Write shares nothing that changes, so it may run beside the others.
	Apart bool
	// Stale asks to remove the file, in place of writing it.
	Stale bool
}

// With returns the file with write for its contents.
func (f File) With(write func(io.Writer) error) File {
	f.Write = func(w *bufio.Writer) error { return write(w) }
	return f
}

// A Guard decides which files a run may replace.
type Guard struct {
	Force  bool     // also those that odds did not write, and those that are read-only
	Inputs []string // never these, under any name
}

// Check refuses, before any long work, the files that Write would refuse.
func (g Guard) Check(files ...File) error {
	targets, err := g.admit(files)
	if err != nil {
		return err
	}
	for _, t := range targets {
		if t.stream || t.Stale {
			continue
		}
		if err := CheckFolder(filepath.Dir(t.path)); err != nil {
			return t.cannot(err)
		}
	}
	return nil
}

// CheckFolder returns the reason, if a folder takes no new file.
func CheckFolder(folder string) error {
	d, err := newDraft(folder, nil)
	d.discard()
	return cause(err)
}

// Write drafts each file. Once all are whole and on disk, and unless ctx has
// ended, it removes the stale files and gives the drafts their names.
func (g Guard) Write(ctx context.Context, files ...File) error {
	targets, err := g.admit(files)
	if err != nil {
		return err
	}
	defer func() {
		for _, t := range targets {
			t.draft.discard()
		}
	}()
	// A manifest needs the checksums of the others.
	manifests, others := targets[len(files):], targets[:len(files)]
	if err := writeAll(ctx, others); err != nil {
		return err
	}
	if err := writeAll(ctx, manifests); err != nil {
		return err
	}
	return commit(targets)
}

func writeAll(ctx context.Context, targets []*target) error {
	var apart sync.WaitGroup
	failures := make([]error, len(targets))
	for i, t := range targets {
		if t.Apart && !t.stream {
			apart.Go(func() { failures[i] = t.write(ctx) })
			continue
		}
		failures[i] = t.write(ctx)
		if failures[i] != nil || ctx.Err() != nil {
			break
		}
	}
	apart.Wait()
	for i, t := range targets {
		if err := cmp.Or(ctx.Err(), failures[i]); err != nil {
			return t.cannot(err)
		}
	}
	return nil
}

func (t *target) write(ctx context.Context) (err error) {
	switch {
	case t.Stale:
		return nil
	case t.stream:
		return t.writeStream(ctx)
	}
	t.draft, err = newDraft(filepath.Dir(t.path), t.info)
	if err != nil {
		return err
	}
	if err := t.writeTo(t.draft.file); err != nil {
		return err
	}
	t.sum, err = t.Mark.apply(t.draft.file)
	if err != nil {
		return err
	}
	return t.draft.file.Sync()
}

func (t *target) writeStream(ctx context.Context) error {
	// Opened again, a file behind one of these would be written at a second offset.
	if standard := standardStream(t.info); standard != nil {
		return t.writeTo(standard)
	}
	// A named pipe opens only once it has a reader.
	stream, err := budget.Await(ctx, func() (*os.File, error) { return os.OpenFile(t.Name, os.O_WRONLY|os.O_APPEND, 0) })
	if err != nil {
		return err
	}
	return cmp.Or(t.writeTo(stream), stream.Close())
}

func (t *target) writeTo(file *os.File) error {
	w := bufio.NewWriterSize(file, 256<<10)
	if err := t.Write(w); err != nil {
		return err
	}
	return w.Flush()
}

// cause leaves out the name of a draft, which the user does not know.
func cause(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		return link.Err
	}
	return err
}

func (f File) cannot(err error) error {
	if f.Stale {
		return fmt.Errorf("cannot remove %s, which would be taken for one of the new files: %w", f.Name, cause(err))
	}
	return fmt.Errorf("cannot write %s: %w", f.Name, cause(err))
}

// admit locates the files, followed by their manifests, and applies the rules.
func (g Guard) admit(files []File) ([]*target, error) {
	var targets []*target
	for _, f := range files {
		t, err := locate(f)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	manifests, err := manifestsOf(targets)
	if err != nil {
		return nil, err
	}
	targets = append(targets, manifests...)
	for i, t := range targets {
		if twin := slices.IndexFunc(targets[:i], t.collides); twin >= 0 {
			return nil, t.cannot(fmt.Errorf("the run also writes that file, as %s; choose another name", targets[twin].Name))
		}
		if err := g.allow(t); err != nil {
			return nil, t.cannot(err)
		}
	}
	return targets, nil
}

func (g Guard) allow(t *target) error {
	if t.info == nil || !t.info.Mode().IsRegular() {
		return nil
	}
	if slices.ContainsFunc(g.Inputs, t.is) {
		return errors.New("it is an input of the run; choose another name")
	}
	switch {
	case t.stream:
		return nil
	case standardStream(t.info) != nil:
		return errors.New("the run also prints to that file; choose another name")
	case g.Force:
		return nil
	}
	if why := t.objection(); why != "" {
		return fmt.Errorf("%s; choose another name, or give --force", why)
	}
	return nil
}

// Exists reports whether there is a file of that name.
func Exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
