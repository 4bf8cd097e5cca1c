// Package compat tests that Go code which was written for the first release (commit
// e70ef37) still works: the snippets and examples of its docs, and the tests that it
// generated. Never regenerate those. Its other stored files are tested beside their readers.
package compat

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/odds/odds/examples/testing/cache"
)

// What generated_model_test.go was told to use, by --model and --adapter.
var cacheModel, cacheAdapter = cache.Model(), cache.Adapter(1, "")

func TestTheCodeOfTheDocsCompiles(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/docs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	// An overlay puts each file in this module, without writing to it.
	folder, replace := t.TempDir(), map[string]string{}
	arguments := []string{"build", "-overlay", filepath.Join(folder, "overlay.json")}
	for i, file := range archive.Files {
		name := "./released/" + file.Name
		replace[name] = filepath.Join(folder, strconv.Itoa(i))
		write(t, replace[name], file.Data)
		arguments = append(arguments, "./"+path.Dir(name))
	}
	overlay, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		t.Fatal(err)
	}
	write(t, arguments[2], overlay)
	if output, err := exec.CommandContext(t.Context(), "go", arguments...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func write(t *testing.T, name string, data []byte) {
	t.Helper()
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
}
