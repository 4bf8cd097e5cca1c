package goroottest

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var (
	all     = flag.Bool("all", false, "run every program, not a sample")
	testDir = flag.String("dir", "", "the absolute path of Go's test folder, if it is not in GOROOT")
)

const (
	sampleStride = 25
	// stepLimit turns a program that would run for too long into a refusal.
	stepLimit = "20000000000"
)

// refusals lists, by release, the programs that odds refuses, each with a part of the message.
// Every other program must pass.
var refusals = map[string]map[string]string{"go1.26": refusedSince126, "go1.27": with(refusedSince126, refusedSince127)}

var refusedSince126 = map[string]string{
	"fixedbugs/issue24503.go": "pointers to variables of size zero",
	"maplinear.go":            "raise the limit with --max-alloc",
	"nilptr.go":               "depends on an address",
	"noinit.go":               "main_inittask has no value",
}

var refusedSince127 = map[string]string{
	"fixedbugs/issue79909.go": "reads the capacity of a slice",
	"genmeth1.go":             "generic method inside generic code",
}

func with(older, more map[string]string) map[string]string {
	all := maps.Clone(older)
	maps.Copy(all, more)
	return all
}

// pure lists the imports that a program may have. Package os is there for Exit
// and the standard streams.
var pure = strings.Fields(`bufio bytes cmp container/heap container/list container/ring context encoding/binary
	encoding/hex encoding/json errors fmt hash/crc32 hash/fnv io iter log maps math math/big math/bits math/cmplx
	math/rand math/rand/v2 os reflect regexp slices sort strconv strings sync sync/atomic time unicode unicode/utf8 unsafe`)

// refusedWithGoroutines is the same for the programs that start one. These measure Go's own runtime.
var refusedWithGoroutines = map[string]string{
	"chan/select2.go":        "MemProfileRate",
	"closure.go":             "ReadMemStats",
	"fixedbugs/issue9110.go": "ReadMemStats",
}

// racy lists the programs that have a data race, which go run -race reports too. Each must
// stop there, and pass when it is told to go on.
var racy = strings.Fields(`atomicload.go chan/powser1.go chan/powser2.go deferfin.go ken/chan.go fixedbugs/issue5493.go
	fixedbugs/issue13160.go fixedbugs/issue29362.go fixedbugs/issue29362b.go fixedbugs/issue80188.go`)

// stressTests start goroutines to put Go's runtime under load. They are too slow for the sample.
var stressTests = strings.Fields(`chan/doubleselect.go chan/goroutines.go chanlinear.go gcgort.go fixedbugs/issue11256.go
	fixedbugs/issue13169.go fixedbugs/issue16016.go fixedbugs/issue27695.go fixedbugs/issue39541.go
	fixedbugs/issue52612.go fixedbugs/issue79186.go fixedbugs/issue80188.go`)

// moreFlags are for the programs that need code to take time. One sleeps while another goroutine spins, and one times itself.
var moreFlags = map[string][]string{"fixedbugs/issue19182.go": {"--lag", "1s"}, "chanlinear.go": {"--ticks"}}

const raceReport = "a data race"

func TestPrograms(t *testing.T) {
	runPrograms(t, false, refusals[version.Lang(strings.Fields(goEnv(t, "GOVERSION"))[0])])
}

func TestProgramsWithGoroutines(t *testing.T) { runPrograms(t, true, refusedWithGoroutines) }

func runPrograms(t *testing.T, concurrent bool, known map[string]string) {
	root := programsDir(t)
	programs := eligiblePrograms(t, root, concurrent)
	switch {
	case len(programs) > 0:
	case *all || *testDir != "":
		t.Fatalf("%s has no test programs; give -dir the test folder of this release's source", root)
	default:
		t.Skip("this toolchain ships without its test programs")
	}
	odds := filepath.Join(t.TempDir(), "odds")
	if out, err := exec.Command("go", "build", "-o", odds, "../../../cmd/odds").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name := range known {
		if !slices.Contains(programs, name) {
			t.Errorf("%s is listed as refused, but is no eligible program", name)
		}
	}
	var ran, passed, raced, refused atomic.Int64
	t.Cleanup(func() {
		wrong := ran.Load() - passed.Load() - refused.Load()
		t.Logf("%d programs: %d passed, %d refused, %d wrong; %d have a race", ran.Load(), passed.Load(), refused.Load(), wrong, raced.Load())
	})
	for i, name := range programs {
		if !*all && (i%sampleStride != 0 || slices.Contains(stressTests, name)) {
			continue
		}
		t.Run(strings.ReplaceAll(name, "/", "."), func(t *testing.T) {
			t.Parallel()
			ran.Add(1)
			refusal := run(t, odds, filepath.Join(root, name), moreFlags[name])
			if races := strings.HasPrefix(refusal, raceReport); races != slices.Contains(racy, name) {
				t.Fatalf("it races: %v; %s", races, refusal)
			} else if races {
				raced.Add(1)
				refusal = run(t, odds, filepath.Join(root, name), []string{"--race=false"})
			}
			if refusal == "" {
				passed.Add(1)
			} else {
				refused.Add(1)
			}
			switch want, listed := known[name]; {
			case !listed && refusal != "":
				t.Errorf("refused: %s", refusal)
			case listed && refusal == "":
				t.Error("it passes, so take it off the list of refusals")
			case !strings.Contains(refusal, want):
				t.Errorf("refused for another cause than %q: %s", want, refusal)
			}
		})
	}
}

func programsDir(t *testing.T) string {
	if *testDir != "" {
		return filepath.Clean(*testDir)
	}
	return filepath.Join(goEnv(t, "GOROOT"), "test")
}

func goEnv(t *testing.T, name string) string {
	value, err := exec.Command("go", "env", name).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(value))
}

// run fails the test if the program goes wrong, and returns the message if it is refused or races.
func run(t *testing.T, odds, file string, flags []string) (refusal string) {
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, odds, slices.Concat([]string{"run", "--quiet", "--seed", "1", "--max-steps", stepLimit}, flags, []string{file})...)
	command.Dir = t.TempDir()
	got, err := command.CombinedOutput()
	if _, message, found := bytes.Cut(got, []byte("odds: ")); found && command.ProcessState.ExitCode() == 2 && !bytes.Contains(message, []byte("internal error")) {
		return strings.SplitN(string(message), "\n", 2)[0]
	}
	if bytes.HasPrefix(got, []byte(raceReport)) && command.ProcessState.ExitCode() == 1 {
		return strings.SplitN(string(got), "\n", 2)[0]
	}
	t.Logf("%v of processor time", command.ProcessState.UserTime().Round(time.Second/10))
	want, missing := os.ReadFile(strings.TrimSuffix(file, ".go") + ".out")
	if missing != nil && !errors.Is(missing, fs.ErrNotExist) {
		t.Fatal(missing)
	}
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%v; printed\n%.600s\nwant\n%.600s", err, got, want)
	}
	return ""
}

func eligiblePrograms(t *testing.T, root string, concurrent bool) (names []string) {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".go") && eligible(path, concurrent) {
			names = append(names, filepath.ToSlash(path[len(root)+1:]))
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	return names
}

// eligible reports whether the file is a program that just runs on this
// platform. If concurrent it starts a goroutine, and otherwise it starts none and imports only pure packages.
func eligible(path string, concurrent bool) bool {
	source, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(source, []byte("// run\n")) {
		return false
	}
	if match, err := build.Default.MatchFile(filepath.Split(path)); err != nil || !match {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	var starts, impure bool
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt:
			starts = true
		case *ast.ImportSpec:
			path := strings.Trim(node.Path.Value, "\"`")
			impure = impure || !slices.Contains(pure, path)
		}
	}
	return starts == concurrent && (concurrent || !impure)
}
