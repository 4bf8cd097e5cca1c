package examples_test

import (
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/odds/odds/internal/sys/process"
)

var (
	indexRow  = regexp.MustCompile("(?m)\\| `odds (.*)` \\| (.*) \\|\r?$")
	indexLink = regexp.MustCompile(`\]\((.*?)\)`)
)

func readIndex(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestIndexCommands(t *testing.T) {
	t.Parallel()
	index := readIndex(t)
	rows := indexRow.FindAllStringSubmatch(index, -1)
	if commands := strings.Count(index, " ./examples/"); len(rows) != commands || commands == 0 {
		t.Fatalf("%d of the %d commands are in a row with an answer", len(rows), commands)
	}
	binary := filepath.Join(t.TempDir(), "odds.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, "../cmd/odds").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, row := range rows {
		arguments, err := process.Split(row[1])
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(arguments[1]), func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), binary, arguments...)
			cmd.Dir, cmd.Stderr = "..", t.Output()
			output, err := cmd.Output()
			_, answer, _ := strings.Cut(string(output), " ]  ") // after the property
			if err != nil || !agrees(arguments[0], answer, row[2]) {
				t.Errorf("odds %s\nprints %s(%v), want %s", row[1], output, err, row[2])
			}
		})
	}
}

// agrees wants the very text from check, and an interval around it from simulate.
func agrees(command, answer, want string) bool {
	if command == "check" {
		words := strings.Fields(answer)
		return len(words) > 0 && words[0] == want
	}
	var low, high big.Rat
	_, err := fmt.Sscanf(answer, "[%v, %v]", &low, &high)
	value, ok := new(big.Rat).SetString(want)
	return err == nil && ok && low.Cmp(value) <= 0 && value.Cmp(&high) <= 0
}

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
