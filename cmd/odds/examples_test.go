package main

import (
	"fmt"
	"math/big"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/odds/odds/internal/sys/process"
)

var indexRow = regexp.MustCompile("(?m)\\| `odds (.*)` \\| (.*) \\|\r?$")

// Each row of the index of examples has a command and its answer.
func TestExampleCommands(t *testing.T) {
	t.Parallel()
	index := readPage(t, "../../examples/README.md")
	rows := indexRow.FindAllStringSubmatch(index, -1)
	if commands := strings.Count(index, " ./examples/"); len(rows) != commands || commands == 0 {
		t.Fatalf("%d of the %d commands are in a row with an answer", len(rows), commands)
	}
	for _, row := range rows {
		arguments, err := process.Split(row[1])
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(arguments[1]), func(t *testing.T) {
			t.Parallel()
			cmd := exec.CommandContext(t.Context(), "odds", arguments...)
			cmd.Dir, cmd.Stderr = "../..", t.Output()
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
