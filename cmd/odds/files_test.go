package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A project is a user's folder, in which commands run.
type project struct {
	*testing.T
	dir string
}

var projectFiles = map[string]string{
	"go.mod":         "module example.com/m\n\ngo 1.26\n",
	"m.go":           "package m\n\nimport \"example.com/m/lib\"\n\nfunc F(n int) int { return lib.Coin() + 0*n }\n",
	"m_test.go":      "package m\n\nimport \"testing\"\n\nfunc TestF(t *testing.T) { F(1) }\n",
	"echo.mch":       "MACHINE echo OPERATIONS ping = skip END\n",
	"lib/lib.go":     "package lib\n\nimport \"math/rand\"\n\nfunc Coin() int { return rand.Intn(2) }\n",
	"web/web.go":     "package web\n\nimport _ \"embed\"\n\n//go:embed index.html\nvar page string\n",
	"web/index.html": "<!DOCTYPE html>\n",
	"m.pm":           "dtmc\nmodule m\nx : [0..2];\n[] x=0 -> 0.5 : (x'=1) + 0.5 : (x'=2);\nendmodule\nrewards true : 1; endrewards\n",
	"q.props":        "P=? [ F x=1 ];\n",
	"two.tra":        "2 2\n0 1 1\n1 1 1\n",
	"two.lab":        "0=\"init\"\n0: 0\n",
	"n.classes":      "classes 1\nn: small = 0, 1 | large = 2, 3\n",
	"accept.txt":     "late-change-cipher-spec\n",
	"runs.json":      `{"scenarios": [{"steps": [{"action": "ping"}]}]}`,
	"saved.json":     `{"format": "odds failure", "version": 1, "model": "echo", "recurred": 1, "repeats": 1, "steps": [{"kind": "input", "action": "ping"}]}`,
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir()}
	for name, text := range projectFiles {
		p.write(name, text)
	}
	return p
}

func (p project) path(name string) string { return filepath.Join(p.dir, name) }

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.check(os.MkdirAll(filepath.Dir(p.path(name)), 0o700))
	p.check(os.WriteFile(p.path(name), []byte(text), 0o600))
}

func (p project) contents() map[string]string {
	files := map[string]string{}
	p.check(fs.WalkDir(os.DirFS(p.dir), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(p.path(name)) // a folder is empty
		files[name] = string(text)
		return err
	}))
	return files
}

func (p project) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), words[0], words[1:]...)
	cmd.Dir = p.dir
	return cmd
}

func (p project) run(words ...string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	cmd := p.command(words...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), out.String(), errs.String()
}

func (p project) succeeds(words ...string) {
	p.Helper()
	if status, _, stderr := p.run(words...); status != 0 {
		p.Fatalf("%q: status %d: %s", words, status, stderr)
	}
}

// refuses wants a command to stop before it has printed or changed anything.
func (p project) refuses(cause string, words ...string) {
	p.Helper()
	before := p.contents()
	status, stdout, stderr := p.run(words...)
	if status != 2 || stdout != "" || !strings.Contains(stderr, cause) {
		p.Errorf("%q: status %d, output %q and %q; want a refusal with %q", words, status, stdout, stderr, cause)
	}
	if after := p.contents(); !maps.Equal(before, after) {
		p.Fatalf("%q changed the folder from\n%q\nto\n%q", words, before, after)
	}
}

// An outputUse is a command line that writes files.
type outputUse struct {
	line   string // its last flag is the one that is tried
	files  string // what it writes or removes
	inputs string // what it reads
}

var outputUses = []outputUse{
	{"odds check . F(1) --progress out", "out", "m.go go.mod lib/lib.go"},
	{"odds check ./web len(page) --progress out", "out", "web/index.html"},
	{"odds check . F(n) --const n=1:2 --html out", "out", "lib/lib.go"},
	{"odds check m.pm --props q.props --html out", "out", "m.pm q.props"},
	{"odds check two.tra --props q.props --vector out", "out", "two.tra two.lab q.props"},
	{"odds simulate m.pm --props q.props --precision 0.5 --html out", "out", "m.pm q.props"},
	{"odds simulate two.tra --props q.props --precision 0.5 --seed 1 --shard 1/2 --output out", "out", "two.lab q.props"},
	{"odds scenarios m.pm --html out", "out", "m.pm"},
	{"odds scenarios m.pm --output out", "out", "m.pm"},
	{"odds scenarios two.tra --output out.json", "out.json", "two.lab"},
	{"odds scenarios . F(1) --output lib/main/out_test.go", "lib/main/out_test.go", "m.go"},
	{"odds export m.pm --props q.props --exact --output out", "out.tra out.lab out.sta out.srew out.props out.exact.props out.legend", "m.pm q.props"},
	{"odds export m.pm --props q.props --format pm --output out", "out.pm out.props", "m.pm q.props"},
	{"odds export m.pm --props q.props --format drn --output out", "out.drn out.props", "m.pm"},
	{"odds export m.pm --format dot --output out", "out.dot", "m.pm"},
	{"odds export two.tra --format jpf --output out", "out.tra out.lab out.sta out.legend out1.trew", "two.lab"},
	{"odds classes n.classes --junit out -- expr {n} / 2 + 1", "out", "n.classes"},
	{"odds classes n.classes . n/2+F(n) --junit out", "out", "n.classes lib/lib.go"},
	{"odds tls client --only violation=late-change-cipher-spec --accept accept.txt --junit out -- gopeer -ca {ca} -connect {host}:{port}", "out", "accept.txt"},
	{"odds tls client --only violation=late-change-cipher-spec --accept accept.txt --html out -- gopeer -ca {ca} -connect {host}:{port}", "out", "accept.txt"},
	{"odds test . --html out", "out", "m.go m_test.go"},
	{"odds test . --junit out", "out", "lib/lib.go"},
	{"odds online echo.mch --scenarios runs.json --silence 1ms --junit out -- sed d", "out", "echo.mch runs.json"},
	{"odds replay echo.mch saved.json --silence 1ms --junit out -- sed d", "out", "echo.mch saved.json"},
	{"echomodel scenarios --output out", "out", ""},
	{"echomodel scenarios --output out.json", "out.json", ""},
	{"echomodel scenarios --output lib/main/out_test.go", "lib/main/out_test.go", ""},
	{"echomodel test --scenarios runs.json --silence 1ms --junit out", "out", "runs.json"},
	{"echomodel replay saved.json --silence 1ms --junit out", "out", "saved.json"},
	{"echomodel export --format jpf --output out", "out.tra out.lab", ""},
}

// words returns the command line, with more flags before any --.
func (u outputUse) words(more ...string) []string {
	own, command, _ := strings.Cut(u.line, " -- ")
	words := append(strings.Fields(own), more...)
	if command != "" {
		words = append(append(words, "--"), strings.Fields(command)...)
	}
	return words
}

// name is the program, the command and the flag.
func (u outputUse) name() string {
	own, _, _ := strings.Cut(u.line, " -- ")
	words := strings.Fields(own)
	return words[0] + " " + words[1] + " " + words[len(words)-2]
}

func TestOutputFlags(t *testing.T) {
	bin := t.TempDir()
	output, err := exec.Command("go", "build", "-ldflags=-w", "-o", bin, "./testdata/echomodel", "../../examples/tls/gopeer").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Run("the table is whole", testEveryOutputFlagIsTried)
	t.Run("a folder for failures", func(t *testing.T) {
		newProject(t).refuses("cannot save failures in m.go", "echomodel", "test", "--failures", "m.go/failures")
	})
	for _, use := range outputUses {
		t.Run(use.name(), func(t *testing.T) {
			p, files := newProject(t), strings.Fields(use.files)
			p.check(os.Mkdir(p.path("lib/main"), 0o700))
			for i, input := range strings.Fields(use.inputs) {
				link := []func(old, new string) error{os.Link, os.Symlink}[i%2]
				p.check(link(p.path(input), p.path(files[0])))
				p.refuses("it is an input of the run", use.words("--force")...)
				p.check(os.Remove(p.path(files[0])))
			}
			const foreign = "package main // the user's own\n"
			for _, name := range files {
				p.write(name, foreign)
				p.refuses("odds did not write that file", use.words()...)
				p.check(os.Remove(p.path(name)))
			}
			for _, name := range files {
				p.write(name, foreign)
			}
			p.succeeds(use.words("--force")...)
			first := p.contents()
			if first[files[0]] == "" || slices.Contains(slices.Collect(maps.Values(first)), foreign) {
				t.Fatalf("--force left %q", first)
			}
			earlier, _ := os.Stat(p.path(files[0]))
			p.succeeds(use.words()...)
			if later, _ := os.Stat(p.path(files[0])); os.SameFile(earlier, later) || len(p.contents()) != len(first) {
				t.Errorf("a second run did not just replace its earlier output: %q", p.contents())
			}
		})
	}
}

func testEveryOutputFlagIsTried(t *testing.T) {
	command := regexp.MustCompile(`(?m)^  ([a-z]+)  +[a-z]`)
	outputFlag := regexp.MustCompile(`(--\w+) (?:PREFIX|FILE +(?:also )?(?:write|record|save))`)
	p, found := newProject(t), map[string]bool{}
	for _, program := range []string{"odds", "echomodel"} {
		_, overview, _ := p.run(program, "help")
		for _, name := range command.FindAllStringSubmatch(overview, -1) {
			_, help, _ := p.run(program, "help", name[1])
			for _, flag := range outputFlag.FindAllStringSubmatch(help, -1) {
				found[program+" "+name[1]+" "+flag[1]] = true
			}
		}
	}
	tried := map[string]bool{}
	for _, use := range outputUses {
		tried[use.name()] = true
	}
	if !maps.Equal(found, tried) {
		t.Errorf("the help has\n%v\nand the table\n%v", found, tried)
	}
}

func TestFilesThatStay(t *testing.T) {
	p := newProject(t)
	p.refuses("the run also writes that file", "odds", "check", "m.pm", "--props", "q.props", "--html", "out", "--progress", "./out")
	p.refuses("the run also writes that file", "odds", "scenarios", "m.pm", "--html", "out", "-o", "lib/../out", "--force")
	p.refuses("it is a folder", "odds", "scenarios", "m.pm", "-o", "lib", "--force")
	p.refuses("m.pm: it is an input of the run", "odds", "export", "m.pm", "-o", "m", "--format", "pm", "--force")

	// A run that fails writes nothing.
	p.refuses("unknown name", "odds", "check", "m.pm", "-p", "P=? [ F y=1 ]", "--progress", "accept.txt", "--force")

	// An export that the user has gone on with is theirs.
	export := []string{"odds", "export", "m.pm", "--props", "q.props", "-o", "out"}
	for _, name := range []string{"out.props", "out.lab"} {
		p.succeeds(append(export, "--force")...)
		p.write(name, p.contents()[name]+"\n")
		p.refuses(name+": it has changed since odds wrote it", export...)
	}

	// A report of a program that does not compile cannot take the place of its source.
	p.write("m.go", "package m\n\nfunc F(")
	p.refuses("cannot write m.go", "odds", "classes", "n.classes", ".", "F(n)", "--junit", "m.go", "--force")
}
