package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *Cache {
	t.Setenv(Variable, filepath.Join(t.TempDir(), "not", "there", "yet"))
	c, err := Open()
	if err != nil || c == nil {
		t.Fatalf("Open gives %v, %v", c, err)
	}
	return c
}

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, c.name(key)) }

func has(c *Cache, key Key) bool {
	_, ok := Get[string](c, key)
	return ok
}

func TestAnEntryIsForOneKeyAndOneExecutable(t *testing.T) {
	c := open(t)
	Put(c, NewKey("a", "bc"), "value")
	if got, ok := Get[string](c, NewKey("a", "bc")); !ok || got != "value" {
		t.Errorf("got %q, %v", got, ok)
	}
	if has(c, NewKey("ab", "c")) {
		t.Error("the boundaries in a key do not count")
	}
	other := *c
	other.executable += "'"
	if has(&other, NewKey("a", "bc")) {
		t.Error("another executable finds the entry")
	}
	must(t, os.Rename(c.path(NewKey("a", "bc")), c.path(NewKey("d"))))
	if has(c, NewKey("d")) {
		t.Error("a renamed entry is used")
	}
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	c, key := open(t), NewKey("key")
	Put(c, key, "value")
	whole, err := os.ReadFile(c.path(key))
	must(t, err)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			must(t, os.WriteFile(c.path(key), damaged, 0o600))
			if has(c, key) {
				t.Errorf("%q passes for %q", damaged, whole)
			}
		}
	}
	Put(c, key, "value")
	if !has(c, key) {
		t.Error("the entry is not mended")
	}
}

func TestWritersAndReadersAtOnce(t *testing.T) {
	c := open(t)
	var runs sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		runs.Go(func() {
			for range 20 {
				Put(c, NewKey("key"), strings.Repeat(letter, 20_000))
				if got, ok := Get[string](c, NewKey("key")); ok && strings.Count(got, got[:1]) != 20_000 {
					t.Error("an entry is a mixture")
				}
			}
		})
	}
	runs.Wait()
	if entries, _ := os.ReadDir(c.dir); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestTheLeastRecentlyUsedEntriesGo(t *testing.T) {
	for _, bound := range []limit{{bytes: 1 << 20, entries: 5}, {bytes: 5500, entries: 100}} {
		c := open(t)
		c.limit = bound
		foreign := filepath.Join(c.dir, "notes.txt")
		must(t, os.WriteFile(foreign, nil, 0o600))
		for i := range 8 {
			key := NewKey(strconv.Itoa(i))
			Put(c, key, strings.Repeat("x", 1000))
			must(t, os.Chtimes(c.path(key), time.Time{}, time.Unix(int64(1e9+i), 0)))
			has(c, NewKey("0"))
		}
		for i := range 8 {
			if want := i == 0 || i >= 4; has(c, NewKey(strconv.Itoa(i))) != want {
				t.Errorf("%v: entry %d is kept: %v", bound, i, !want)
			}
		}
		_, err := os.Stat(foreign)
		must(t, err)
	}
}

func TestTheFolder(t *testing.T) {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	base, err := os.UserCacheDir()
	must(t, err)
	t.Setenv(Variable, "")
	if c, _ := Open(); c == nil || filepath.Dir(c.dir) != filepath.Join(base, "odds") {
		t.Errorf("the default is %v", c)
	}
	t.Setenv(Variable, "relative")
	if _, err := Open(); err == nil || !strings.Contains(err.Error(), Variable) {
		t.Errorf("a relative path gives %v", err)
	}
	t.Setenv(Variable, "off")
	c, err := Open()
	Put(c, NewKey(), "value")
	if err != nil || has(c, NewKey()) {
		t.Errorf("off gives %v, %v", c, err)
	}
}

func TestAFolderThatGoesOrIsReadOnly(t *testing.T) {
	c := open(t)
	Put(c, NewKey("old"), "value")
	must(t, os.Chmod(c.dir, 0o500))
	Put(c, NewKey("new"), "value")
	if !has(c, NewKey("old")) {
		t.Error("a read-only cache is not read")
	}
	must(t, os.Chmod(c.dir, 0o700))
	must(t, os.RemoveAll(c.dir))
	Put(c, NewKey("new"), "value")
	if has(c, NewKey("old")) || has(c, NewKey("new")) {
		t.Error("entries outlive their folder")
	}
}

func TestTheCacheIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("access lists take the place of modes")
	}
	c := open(t)
	Put(c, NewKey(), "value")
	for _, path := range []string{c.dir, c.path(NewKey())} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	must(t, os.Chmod(c.dir, 0o777))
	if c, err := Open(); c != nil || err != nil {
		t.Errorf("a folder that anyone can write gives %v, %v", c, err)
	}
}

func TestWorkThatOverlapsAChangeIsNotKept(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "a.go")
	began := time.Now()
	must(t, os.WriteFile(file, []byte("old"), 0o600))
	for _, input := range []Input{{file, Content}, {filepath.Join(dir, "gone", "go.mod"), Content}, {dir, Sources}, {dir, InstalledSources}} {
		if _, ok := Take([]Input{input}, began); ok {
			t.Errorf("%v changed during the work", input)
		}
		if snapshot, ok := Take([]Input{input}, time.Now().Add(time.Minute)); !ok || !snapshot.Holds() {
			t.Errorf("%v changed before the work", input)
		}
	}
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	kinds := []Kind{Sources}
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		kinds = append(kinds, InstalledSources)
	}
	for _, kind := range kinds {
		dir := t.TempDir()
		write := func(text string) {
			must(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte(text), 0o600))
			must(t, os.Chtimes(filepath.Join(dir, "a.go"), time.Time{}, time.Unix(1e9, 0)))
		}
		write("old")
		var snapshot Snapshot
		for ok := false; !ok; snapshot, ok = Take([]Input{{dir, kind}}, time.Now()) {
			time.Sleep(Tick)
		}
		write("new")
		if snapshot.Holds() {
			t.Errorf("kind %d misses the edit", kind)
		}
	}
}
