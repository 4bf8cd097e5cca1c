//go:build unix

package outfile

import (
	"os"
	"syscall"
	"testing"
)

func TestLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("real/deep", 0o700))
	check(t, os.Symlink("real/deep", "short"))
	check(t, os.Symlink("short/../new", "link"))
	refuses(t, Guard{}, "also writes", file("link", ours, "ours"), file("real/new", ours, "ours"))

	// A link stays, whether or not its file exists, and both names are known as ours.
	for _, name := range []string{"link", "real/new", "link"} {
		check(t, Guard{}.Write(t.Context(), file(name, Mark{}, name)))
		holds(t, "real/new", name)
	}
	if _, err := os.Readlink("link"); err != nil {
		t.Error(err)
	}

	check(t, os.Link("real/new", "hard"))
	refuses(t, Guard{Force: true, Inputs: []string{"hard"}}, "is an input", file("link", ours, "ours"))
	refuses(t, Guard{Force: true, Inputs: []string{"hard"}}, "is an input", File{Name: "real/new", Stale: true})
	refuses(t, Guard{Force: true}, "also writes", file("link", ours, "ours"), file("hard", ours, "ours"))
	check(t, Guard{}.Write(t.Context(), file("link", Mark{}, "later")))
	holds(t, "hard", "link")

	check(t, os.Symlink("loop", "loop"))
	refuses(t, Guard{Force: true}, "form a loop", file("loop", ours, "ours"))
	refuses(t, Guard{Force: true}, "there is no folder hard", file("hard/a", ours, "ours"))
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	f := file("a", ours, "ours")
	check(t, Guard{}.Write(t.Context(), f))
	for _, mode := range []os.FileMode{0o600, 0o777, 0o444} {
		check(t, os.Chmod("a", mode))
		readOnly := mode == 0o444
		if readOnly {
			refuses(t, Guard{}, "it is read-only", f)
		}
		check(t, Guard{Force: readOnly}.Write(t.Context(), f))
		if info, _ := os.Stat("a"); info.Mode() != mode {
			t.Errorf("%v became %v", mode, info.Mode())
		}
	}
}

func TestPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	f := file("pipe", Mark{}, "text")
	check(t, Guard{}.Check(f)) // with no reader yet
	done := make(chan error)
	go func() { done <- Guard{}.Write(t.Context(), f) }()
	holds(t, "pipe", "text")
	check(t, <-done)
	folderHas(t, "pipe")
}

// A limit on the size of files fails a write as a full disk does.
func TestFullDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, Guard{}.Write(t.Context(), file("a", ours, "ours")))
	var limit syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := Guard{}.Write(t.Context(), file("a", ours, string(make([]byte, 2<<20))))
	check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil || err.Error() != "cannot write a: file too large" {
		t.Errorf("got %v", err)
	}
	holds(t, "a", "ours")
	folderHas(t, "a")
}
