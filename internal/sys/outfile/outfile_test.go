package outfile

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(name string, mark Mark, text string) File {
	return File{Name: name, Mark: mark}.With(func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func holds(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func folderHas(t *testing.T, want ...string) {
	t.Helper()
	entries, _ := os.ReadDir(".")
	if !slices.EqualFunc(entries, want, func(entry os.DirEntry, name string) bool { return entry.Name() == name }) {
		t.Errorf("the folder has %v, want %v", entries, want)
	}
}

func refuses(t *testing.T, g Guard, cause string, files ...File) {
	t.Helper()
	for _, err := range []error{g.Check(files...), g.Write(t.Context(), files...)} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

var ours = Opening("ours")

func TestMarks(t *testing.T) {
	const text = `{"n":1}` + "\n"
	for name, mark := range map[string]Mark{"manifest": {}, "set": InSet("m"), "comment": SlashComment, "line": LastLine, "key": LastKey} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			f := file("m.out", mark, text)
			check(t, os.WriteFile(f.Name, []byte(text), 0o600))
			refuses(t, Guard{}, "odds did not write that file", f)
			check(t, Guard{Force: true}.Write(t.Context(), f))
			check(t, Guard{}.Write(t.Context(), f))
			written, _ := os.ReadFile(f.Name)
			if name == "key" && !json.Valid(written) {
				t.Errorf("%s is not JSON", written)
			}
			for _, edited := range []string{strings.Replace(string(written), "1", "2", 1), string(written) + "more\n"} {
				check(t, os.WriteFile(f.Name, []byte(edited), 0o600))
				refuses(t, Guard{}, "it has changed since odds wrote it", f)
				holds(t, f.Name, edited)
			}
			check(t, os.Truncate(f.Name, 0))
			check(t, Guard{}.Write(t.Context(), f))
			holds(t, f.Name, string(written))
		})
	}
}

func TestManifestIsGuardedToo(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile(".a.odds", []byte("notes"), 0o600))
	refuses(t, Guard{}, ".a.odds: odds did not write", file("a", Mark{}, "a"))
	refuses(t, Guard{}, "also writes", file("b", Mark{}, "b"), file(".b.odds", ours, "ours"))
}

func TestAFileAndASetShareAManifest(t *testing.T) {
	t.Chdir(t.TempDir())
	for range 2 {
		check(t, Guard{}.Write(t.Context(), file("m", Mark{}, "alone")))
		check(t, Guard{}.Write(t.Context(), file("m.tra", InSet("m"), "in a set")))
	}
	folderHas(t, ".m.odds", "m", "m.tra")
}

func TestWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, Guard{}.Write(t.Context(), file("a", ours, "ours 1"), file("stale", ours, "ours")))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, want := range []error{syscall.ENOSPC, context.Canceled} {
		failing := File{Name: "b", Write: func(w *bufio.Writer) error {
			_, _ = w.Write(make([]byte, 1<<20))
			if errors.Is(want, context.Canceled) {
				cancel()
				return nil
			}
			return want
		}}
		err := Guard{}.Write(ctx, file("a", ours, "ours 2"), File{Name: "stale", Mark: ours, Stale: true}, failing)
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		holds(t, "a", "ours 1")
		folderHas(t, "a", "stale")
	}
}
