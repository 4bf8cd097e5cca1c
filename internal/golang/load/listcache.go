package load

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/odds/odds/internal/golang/cache"
)

// harmlessFlags make go list read no file that listInputs leaves out.
var harmlessFlags = strings.Fields("a buildvcs count failfast mod modcacherw p race short tags timeout trimpath v vet x")

// A cacheEntry is an answer of the go command, and the state of every file that could change it.
type cacheEntry[T goList | string] struct {
	Answer   T
	Snapshot cache.Snapshot
}

// listCached is list, unless an earlier answer still holds. The settings come
// from a go env of this run, so they show any switch of toolchain or of module.
func (t *toolchain) listCached(ctx context.Context, store *cache.Cache, patterns []string) (goList, error) {
	if store == nil || !t.mayCache(patterns) {
		return t.list(ctx, patterns)
	}
	key := cache.NewKey("go list", t.settings, strings.Join(t.buildFlags(), "\x00"))
	if t.inModule() || t.inWorkspace() { // elsewhere there are only standard packages
		key.Add(t.dir)
	}
	key.Add(patterns...)
	return cached(ctx, t, store, key, func() (goList, goList, error) {
		found, err := t.list(ctx, patterns)
		return found, found, err
	})
}

// cached returns the answer under key if it still holds. Otherwise it asks, and keeps the answer along with the state of
// the packages that it rests on, unless anything has changed during this run. An error may pass, as when a module is downloaded.
func cached[T goList | string](ctx context.Context, t *toolchain, store *cache.Cache, key cache.Key, ask func() (T, goList, error)) (T, error) {
	if entry, ok := cache.Get[cacheEntry[T]](store, key); ok && entry.Snapshot.Holds() {
		return entry.Answer, nil
	}
	answer, basis, err := ask()
	if err != nil || slices.ContainsFunc(basis.Packages, func(pkg goPackage) bool { return len(pkg.Errors) > 0 }) {
		return answer, err
	}
	if inputs, err := t.listInputs(basis); err == nil && t.isCurrent(ctx) {
		if snapshot, ok := cache.Take(inputs, t.found); ok {
			cache.Put(store, key, cacheEntry[T]{answer, snapshot})
		}
	}
	return answer, nil
}

// isCurrent reports whether the settings are as they were, which a new go.work
// or a go env -w during this run would change.
func (t *toolchain) isCurrent(ctx context.Context) bool {
	now, err := findToolchain(ctx, t.dir, nil)
	return err == nil && now.settings == t.settings
}

func (t *toolchain) mayCache(patterns []string) bool {
	for field := range strings.FieldsSeq(t.GOFLAGS) {
		if name, _, _ := strings.Cut(strings.TrimLeft(field, "-"), "="); !slices.Contains(harmlessFlags, name) {
			return false
		}
	}
	return !slices.ContainsFunc(patterns, func(pattern string) bool {
		return (pattern != "." || !t.inModule()) && !plainImportPath(strings.TrimPrefix(pattern, "pattern="))
	})
}

// An inputSet gathers what a list depends on.
type inputSet struct {
	inputs  []cache.Input
	seen    map[cache.Input]bool
	modules []localModule
}

// A localModule is a folder that supplies the import paths under a prefix.
type localModule struct{ path, dir string }

func (s *inputSet) add(kind cache.Kind, elements ...string) {
	if input := (cache.Input{Path: filepath.Join(elements...), Kind: kind}); !s.seen[input] {
		s.inputs, s.seen[input] = append(s.inputs, input), true
	}
}

// listInputs returns the files that chose the modules, the folders of the
// packages, and each place where a rival to one of them could appear.
func (t *toolchain) listInputs(found goList) ([]cache.Input, error) {
	s := &inputSet{seen: map[cache.Input]bool{}}
	s.add(cache.Content, t.GOROOT, "VERSION")
	var err error
	if t.inWorkspace() {
		err = s.addWorkspace(t.GOWORK)
	} else if t.inModule() {
		err = s.addMainModule(filepath.Dir(t.GOMOD))
	}
	for _, pkg := range found.Packages {
		if t.isInstalled(pkg) {
			s.add(cache.InstalledSources, pkg.Dir)
		} else {
			s.add(cache.Sources, pkg.Dir)
		}
		if !t.isStandard(pkg) {
			s.add(cache.InstalledSources, t.standardDir(), pkg.Path)
		}
		for _, module := range s.modules {
			if rest, ok := strings.CutPrefix(pkg.Path+"/", module.path+"/"); ok {
				s.addCandidate(module.dir, rest)
			}
		}
	}
	return s.inputs, err
}

// addCandidate adds a folder of a module, and each go.mod that would cut it off.
func (s *inputSet) addCandidate(dir, relative string) {
	for element := range strings.FieldsFuncSeq(relative, func(r rune) bool { return r == '/' }) {
		dir = filepath.Join(dir, element)
		s.add(cache.Content, dir, "go.mod")
	}
	s.add(cache.Sources, dir)
}

func (s *inputSet) addWorkspace(name string) error {
	dir := filepath.Dir(name)
	s.add(cache.Content, name)
	s.add(cache.Content, name+".sum")
	s.addVendor(dir)
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	work, err := modfile.ParseWork(name, text, nil)
	if err != nil {
		return err
	}
	s.addReplacements(dir, work.Replace)
	for _, use := range work.Use {
		if err := s.addMainModule(anchored(dir, use.Path)); err != nil {
			return err
		}
	}
	return nil
}

func (s *inputSet) addMainModule(dir string) error {
	name := filepath.Join(dir, "go.mod")
	s.add(cache.Content, name)
	s.add(cache.Content, dir, "go.sum")
	s.addVendor(dir)
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	file, err := modfile.Parse(name, text, nil)
	if err != nil {
		return err
	}
	s.modules = append(s.modules, localModule{modfile.ModulePath(text), dir})
	s.addReplacements(dir, file.Replace)
	return nil
}

func (s *inputSet) addVendor(dir string) {
	s.add(cache.Content, dir, "vendor")
	s.add(cache.Content, dir, "vendor", "modules.txt")
}

func (s *inputSet) addReplacements(dir string, replacements []*modfile.Replace) {
	for _, replace := range replacements {
		if replace.New.Version == "" {
			module := localModule{replace.Old.Path, anchored(dir, replace.New.Path)}
			s.modules = append(s.modules, module)
			s.add(cache.Content, module.dir, "go.mod")
		}
	}
}

func anchored(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
