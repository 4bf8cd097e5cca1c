package load

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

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
		embedded, _ := p.Embedded(u.ssa) // a run that needs a file which cannot be read is refused
		for _, files := range embedded {
			for _, file := range files {
				lines = append(lines, fmt.Sprintf("%s %s %x", u.name, file.Name, sha256.Sum256(file.Data)))
			}
		}
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", lines))), nil
}
