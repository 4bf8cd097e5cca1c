package load

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Inputs lists the files that make the program: the source of its packages, what they
// embed, and the files of its module and workspace. Some may not exist.
func (p *Program) Inputs() []string {
	p.mu.RLock()
	units := slices.Clone(p.linked)
	var names []string
	for _, listed := range p.loader.listed {
		names = append(append(names, listed.files...), listed.ignored...)
	}
	p.mu.RUnlock()
	t := p.loader.toolchain
	names = append(names, t.GOWORK, t.GOWORK+".sum")
	names = append(names, moduleFiles(t.dir)...)
	for _, u := range units {
		if u.standard {
			continue
		}
		names = append(append(names, u.files...), u.testFiles...)
		names = append(names, moduleFiles(u.dir)...)
		for _, file := range p.embeddedBy(u) {
			names = append(names, filepath.Join(u.dir, file.Name))
		}
	}
	return names
}

// embeddedBy returns nothing if a file cannot be read, since a run that needs it is refused.
func (p *Program) embeddedBy(u *unit) []EmbeddedFile {
	embedded, _ := p.Embedded(u.ssa)
	return slices.Concat(slices.Collect(maps.Values(embedded))...)
}

// moduleFiles lists each go.mod and go.sum that could belong to the package in a folder.
func moduleFiles(dir string) []string {
	var names []string
	for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
		names = append(names, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"))
	}
	return names
}

// Digest is a hash of the files of every package outside the standard library,
// embedded ones included. It does not depend on where they are.
func (p *Program) Digest() (string, error) {
	p.mu.RLock()
	units := slices.Clone(p.linked)
	p.mu.RUnlock()
	var lines []string
	for _, u := range units {
		if u.standard || len(u.files)+len(u.testFiles) == 0 {
			continue
		}
		for _, name := range slices.Concat(u.files, u.testFiles) {
			text, err := os.ReadFile(name)
			if err != nil {
				return "", err
			}
			lines = append(lines, fmt.Sprintf("%s %s %s %x", u.name, u.goVersion, filepath.Base(name), sha256.Sum256(text)))
		}
		for _, file := range p.embeddedBy(u) {
			lines = append(lines, fmt.Sprintf("%s %s %x", u.name, file.Name, sha256.Sum256(file.Data)))
		}
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", lines))), nil
}

// Line returns where pos lies on disk, whatever //line directives say. The name
// is CALL or STUB for an expression from the command line.
func (p *Program) Line(pos token.Pos) (name string, line int) {
	position := p.SSA.Fset.PositionFor(pos, false)
	return p.loader.sources.shorten(position.Filename), position.Line
}

// Listing reads again the file in which pos lies. It returns nil if there is
// none, or if its lines have moved since it was loaded.
func (p *Program) Listing(pos token.Pos) []byte {
	loaded := p.SSA.Fset.File(pos)
	if loaded == nil || !filepath.IsAbs(loaded.Name()) {
		return nil
	}
	text, err := os.ReadFile(loaded.Name())
	if err != nil || len(text) != loaded.Size() {
		return nil
	}
	now := token.NewFileSet().AddFile("", -1, len(text))
	now.SetLinesForContent(text)
	if !slices.Equal(now.Lines(), loaded.Lines()) {
		return nil
	}
	return text
}
