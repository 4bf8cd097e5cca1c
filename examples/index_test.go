package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var indexLink = regexp.MustCompile(`\]\((.*?)\)`)

func readIndex(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The tests of cmd/odds run the commands of the index.
func TestIndexIsComplete(t *testing.T) {
	listed := map[string]bool{"bugs": true}
	for _, link := range indexLink.FindAllStringSubmatch(readIndex(t), -1) {
		path := filepath.FromSlash(link[1])
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
		listed[path], listed[filepath.Dir(path)] = true, true
	}
	for _, parent := range []string{".", "bugs"} {
		entries, err := os.ReadDir(parent)
		if err != nil {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if path := filepath.Join(parent, entry.Name()); entry.IsDir() && !listed[path] {
				t.Errorf("the index lacks %s", path)
			}
		}
	}
}
