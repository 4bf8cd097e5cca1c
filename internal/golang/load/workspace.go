package load

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
)

// listingEnv returns the environment for go list. In a workspace that command
// adds to go.work.sum whatever -mod says, so it is given a copy of the workspace.
// If no copy can be made, the go command is left to explain what is wrong.
func (t *toolchain) listingEnv() (env []string, cleanUp func()) {
	if !t.inWorkspace() || isVendored(t.GOWORK) {
		return t.env, func() {}
	}
	dir, err := os.MkdirTemp("", "odds-workspace-")
	if err != nil {
		return t.env, func() {}
	}
	env, copied := t.env, filepath.Join(dir, "go.work")
	if copyWorkspace(t.GOWORK, copied) == nil {
		env = append(slices.Clip(env), "GOWORK="+copied)
	}
	return env, func() { _ = os.RemoveAll(dir) }
}

// isVendored reports whether a workspace has a vendor folder, and so needs no sums.
func isVendored(workFile string) bool {
	_, err := os.Stat(filepath.Join(filepath.Dir(workFile), "vendor"))
	return err == nil
}

// copyWorkspace copies a go.work file, with its folders made absolute, and its sums.
func copyWorkspace(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(from, text, nil)
	if err != nil {
		return err
	}
	anchor := func(line *modfile.Line, folder string) {
		if !filepath.IsAbs(folder) {
			line.Token[len(line.Token)-1] = modfile.AutoQuote(filepath.Join(filepath.Dir(from), folder))
		}
	}
	for _, use := range work.Use {
		anchor(use.Syntax, use.Path)
	}
	for _, replace := range work.Replace {
		if replace.New.Version == "" {
			anchor(replace.Syntax, replace.New.Path)
		}
	}
	if sums, err := os.ReadFile(from + ".sum"); err == nil {
		if err := os.WriteFile(to+".sum", sums, 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(to, modfile.Format(work.Syntax), 0o600)
}
