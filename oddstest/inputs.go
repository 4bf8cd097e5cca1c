//go:build !odds

package oddstest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// editable lists the folder, go.mod and embedded files of each package that is
// in the module, in its workspace, or in a folder that replaces a module.
const editable = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{$.Dir}}
{{.GoMod}}
{{range $.EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}{{end}}`

var declared sync.Map // from a target to a func() error

// declareInputs ties go test's cached result to the source. The linker drops a
// function that only a call's text names, so the binary does not show an edit to
// it. The go command also watches what a test opens: of a folder, every entry.
func declareInputs(target string) error {
	declare, _ := declared.LoadOrStore(target, sync.OnceValue(func() error {
		root := moduleRoot()
		if root == "" {
			return nil // outside a module, results are not cached
		}
		cmd := exec.Command("go", "list", "-e", "-deps", "-test", "-tags", buildTags(), "-f", editable, "--", target)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stderr = packageDir, &stderr
		cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0")
		output, err := cmd.Output()
		if err != nil {
			return fmt.Errorf("cannot list the source files for go test's cache: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
		}
		for _, path := range strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' }) {
			// Only a name that begins with the module's root is watched, so ".." must stay in it.
			if relative, err := filepath.Rel(root, path); err == nil {
				path = root + string(filepath.Separator) + relative
			}
			if file, err := os.Open(path); err == nil {
				_ = file.Close()
			}
		}
		return nil
	}))
	return declare.(func() error)()
}

func moduleRoot() string {
	for dir := packageDir; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
