package oddstest_test

import (
	"go/doc/comment"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const userTest = `package game

import (
	"testing"

	"github.com/odds/odds/oddstest"
)

func twice() int { return 10*roll() + roll() }

func TestTwice(t *testing.T) {
	t.Chdir(t.TempDir())
	oddstest.UniformN(t, "twice()", 36)
}
`

// tutorial returns the blocks of code in the package comment.
func tutorial(t *testing.T) (die, test, failure, assertions string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "oddstest.go", nil, parser.ParseComments|parser.PackageClauseOnly)
	if err != nil {
		t.Fatal(err)
	}
	var blocks []string
	for _, block := range new(comment.Parser).Parse(file.Doc.Text()).Content {
		if code, ok := block.(*comment.Code); ok {
			blocks = append(blocks, code.Text)
		}
	}
	if len(blocks) != 4 {
		t.Fatalf("the tutorial has %d blocks of code, want 4", len(blocks))
	}
	return blocks[0], blocks[1], blocks[2], blocks[3]
}

// The user's module takes its die from a folder outside it, under a build tag.
// Nothing links the die, so only what the test opens can tell go test of an edit.
func TestInAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(checkout, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	dir, written := t.TempDir(), time.Now().Add(-time.Hour) // go test does not cache on fresh files
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		written = written.Add(time.Second)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, p := range []string{path, filepath.Dir(path)} {
			if err := os.Chtimes(p, written, written); err != nil {
				t.Fatal(err)
			}
		}
	}
	const odds = "github.com/odds/odds"
	write("game/go.mod", strings.Replace(read("go.mod"), "module "+odds, "module game", 1)+
		"require "+odds+" v0.0.0\nreplace "+odds+" => "+strconv.Quote(checkout)+"\nrequire die v0.0.0\nreplace die => ../die\n")
	write("game/go.sum", read("go.sum"))
	write("game/game.go", "//go:build casino\n\npackage game\n\nimport \"die\"\n\nfunc roll() int { return die.Roll() }\n")
	write("game/game_test.go", userTest)
	write("die/go.mod", "module die\n\ngo 1.26\n")
	const die = "package die\n\nimport \"math/rand/v2\"\n\nfunc Roll() int { return rand.IntN(6) }\n"
	write("die/die.go", die)

	expect := func(want string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-ldflags=-s -w", "-tags=casino", ".")
		cmd.Dir = filepath.Join(dir, "game")
		cmd.Env = append(cmd.Environ(), "GOWORK=off")
		output, _ := cmd.CombinedOutput()
		for line := range strings.Lines(want) {
			line = strings.TrimSpace(line)
			if line != "..." && !strings.Contains(string(output), line) {
				t.Fatalf("go test printed\n%s\nwant %q", output, line)
			}
		}
	}
	expect("ok  \tgame")
	expect("(cached)")
	write("die/die.go", strings.Replace(die, "(6)", "(5)", 1))
	expect("game_test.go:13: twice() is not uniform over 36 values: it has 25")

	wrong, test, failure, assertions := tutorial(t)
	const header = "package game\n\nimport \"math/rand/v2\"\n\n"
	imports, _, _ := strings.Cut(userTest, "func ")
	write("game/game.go", header+wrong)
	write("game/game_test.go", imports+test)
	expect(failure)
	write("game/game.go", header+"func roll() int { for { if n := 1 + rand.IntN(8); n <= 6 { return n } } }\n")
	write("game/game_test.go", imports+test+"func TestMore(t *testing.T) {\n"+assertions+"}\n")
	expect("ok  \tgame")
}
