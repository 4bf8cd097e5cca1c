package outfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A target is a File whose name has been followed to its place.
type target struct {
	File
	path   string      // with no symbolic link in it
	info   fs.FileInfo // nil if there is no such file yet
	stream bool        // a pipe, a device or an open descriptor: it is written to, and not replaced

	draft *draft
	sum   checksum // of the draft
}

func locate(f File) (*target, error) {
	if f.Name == "" {
		return nil, errors.New("the name of an output file is empty")
	}
	t := &target{File: f}
	info, err := os.Stat(f.Name)
	switch {
	case err != nil:
	case info.IsDir():
		return nil, f.cannot(errors.New("it is a folder"))
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice|fs.ModeSocket) != 0:
		t.info, t.stream = info, true
		return t, nil
	case !info.Mode().IsRegular():
		return nil, f.cannot(errors.New("it is neither a file nor a pipe"))
	default:
		t.info = info
	}
	path, linkErr := followLinks(f.Name)
	if linkErr != nil || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, f.cannot(cmp.Or(linkErr, err))
	}
	t.path, t.stream = path, t.info != nil && isDescriptor(path)
	return t, nil
}

var descriptors = regexp.MustCompile(`^/(dev|proc/.+)/fd$`)

// isDescriptor reports a path such as /dev/fd/1, which is where /dev/stdout leads.
func isDescriptor(path string) bool { return descriptors.MatchString(filepath.Dir(path)) }

// followLinks is [filepath.EvalSymlinks] for a file that need not exist. It stops at a descriptor.
func followLinks(name string) (string, error) {
	const mostLinks = 255
	for range mostLinks {
		given, base := filepath.Split(name)
		folder, err := filepath.EvalSymlinks(cmp.Or(given, "."))
		if err != nil {
			return "", fmt.Errorf("there is no folder %s", filepath.Clean(given))
		}
		path := filepath.Join(folder, base)
		link, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			return path, nil
		}
		name = link
		if !filepath.IsAbs(link) {
			name = folder + string(filepath.Separator) + link // Join would cancel a link against ".."
		}
	}
	return "", errors.New("its symbolic links form a loop")
}

// is reports whether the target is the existing file of that name.
func (t *target) is(name string) bool {
	info, err := os.Stat(name)
	return err == nil && t.info != nil && os.SameFile(t.info, info)
}

// collides reports whether writing one target would undo the other.
func (t *target) collides(other *target) bool {
	switch {
	case t.stream && other.stream:
		return false
	case t.info != nil || other.info != nil:
		return t.is(other.Name)
	case filepath.Base(t.path) != filepath.Base(other.path):
		return false
	}
	mine, _ := os.Stat(filepath.Dir(t.path))
	theirs, _ := os.Stat(filepath.Dir(other.path))
	return os.SameFile(mine, theirs)
}

// standardStream returns standard output or standard error, if that is the file.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := stream.Stat(); err == nil && os.SameFile(own, info) {
			return stream
		}
	}
	return nil
}

// IsStream reports whether name is a pipe, a device or an open descriptor.
func IsStream(name string) bool {
	t, err := locate(File{Name: name})
	return err == nil && t.stream
}

// IsStdout reports whether name leads to standard output.
func IsStdout(name string) bool {
	info, err := os.Stat(name)
	return err == nil && standardStream(info) == os.Stdout
}

// objection says why an existing file may not be replaced without force, or is "".
func (t *target) objection() string {
	const foreign = "odds did not write that file, or left no mark on it"
	file, err := os.OpenFile(t.path, os.O_RDWR, 0) // renaming asks only the folder for permission
	if err == nil {
		defer func() { _ = file.Close() }()
	}
	switch {
	case t.info.Mode().Perm()&0o222 == 0 || errors.Is(err, fs.ErrPermission):
		return "it is read-only"
	case err != nil:
		return foreign
	case t.info.Size() == 0: // as mktemp makes
		return ""
	}
	switch marked, intact := t.recognise(file); {
	case !marked:
		return foreign
	case !intact:
		return "it has changed since odds wrote it"
	}
	return ""
}
