package odds

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/odds/odds/internal/engine/scenario"
	"github.com/odds/odds/internal/logic"
	"github.com/odds/odds/internal/sys/outfile"
)

// Inputs lists the files that the model comes from, which no method writes over. For a Go
// program they include its imports, what it embeds and its go.mod. Some may not exist.
func (m *Model) Inputs() []string { return m.target.inputs() }

// guard says what a run of the model may replace. Properties may be nil.
func (m *Model) guard(force bool, properties *logic.File) outfile.Guard {
	return outfile.Guard{Force: force, Inputs: append(m.Inputs(), properties.Source())}
}

// inputs leaves out generated tests, which are loaded along with a test that the call needs.
func (g *goTarget) inputs() []string {
	return slices.DeleteFunc(g.program.Inputs(), func(name string) bool {
		return strings.HasSuffix(name, "_test.go") && scenario.GoMark.Opens(name)
	})
}

func (systemTarget) inputs() []string { return nil }

func (p *prismTarget) inputs() []string {
	files, _ := p.files() // the model's own name is there in any case
	var names []string
	for _, name := range files {
		names = append(names, name)
	}
	return names
}

var companionSuffix = regexp.MustCompile(`(?i)^(\.sta|\.lab|[.\d]*\.[st]rew)$`)

// files returns the model's file under "", and those that go with a .tra file by their suffixes.
func (p *prismTarget) files() (map[string]string, error) {
	path, _ := modelPath(p.config)
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	files := map[string]string{"": path}
	if !p.model.Explicit() {
		return files, nil
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), filepath.Base(stem)); ok && companionSuffix.MatchString(suffix) {
			files[suffix] = stem + suffix
		}
	}
	return files, err
}
