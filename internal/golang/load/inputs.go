package load

import (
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
		embedded, _ := p.Embedded(u.ssa) // a pattern that matches nothing embeds nothing
		for _, files := range embedded {
			for _, file := range files {
				names = append(names, filepath.Join(u.dir, file.Name))
			}
		}
	}
	return names
}

// moduleFiles lists each go.mod and go.sum that could belong to the package in a folder.
func moduleFiles(dir string) []string {
	var names []string
	for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
		names = append(names, filepath.Join(dir, "go.mod"), filepath.Join(dir, "go.sum"))
	}
	return names
}
