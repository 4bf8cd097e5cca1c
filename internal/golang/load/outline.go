package load

import (
	"bytes"
	"go/ast"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/odds/odds/internal/golang/cache"
)

// stackFunctions are those of package runtime that a machine shows in stack traces.
var stackFunctions = []string{
	"main", "goexit", "gopanic", "panicBounds", "panicBounds64", "panicdivide",
	"panicdottypeE", "panicdottypeI", "panicmem", "panicshift", "sigpanic",
}

// outline returns the files to parse of a standard package whose bodies are not
// used, without what no other package can reach. That is most of package runtime,
// which nearly every program imports. Lines keep their numbers.
func (l *loader) outline(u *unit, m model, names []string) ([]string, reader) {
	whole := func(name string) ([]byte, error) {
		text, err := os.ReadFile(name)
		return m.withoutBodies(text), err
	}
	if u.isTarget {
		return names, whole
	}
	key := cache.NewKey("outline")
	key.Add(slices.Concat(stackFunctions, names)...)
	key.AddBytes(bytes.Join(m.texts, []byte{0}))
	entry, ok := cache.Get[outlineEntry](l.cache, key)
	if !ok || !entry.Snapshot.Holds() {
		began := time.Now()
		var err error
		if entry.Texts, err = m.outlineOf(names, whole); err != nil {
			return names, whole // which reports it
		}
		if entry.Snapshot, ok = cache.Take(foldersOf(names), began); ok {
			cache.Put(l.cache, key, entry)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return entry.Texts[name] == nil }),
		func(name string) ([]byte, error) { return entry.Texts[name], nil }
}

// An outlineEntry has what is kept of each file, and the state that the files were in.
type outlineEntry struct {
	Texts    map[string][]byte
	Snapshot cache.Snapshot
}

func foldersOf(names []string) (folders []cache.Input) {
	for _, name := range names {
		folders = append(folders, cache.Input{Path: filepath.Dir(name), Kind: cache.InstalledSources})
	}
	return slices.Compact(folders)
}

func (m model) outlineOf(names []string, read reader) (texts map[string][]byte, err error) {
	texts = map[string][]byte{}
	for _, name := range names {
		if texts[name], err = read(name); err != nil {
			return nil, err
		}
	}
	return texts, m.trim(texts)
}

// trim cuts each text down to the declarations that are needed, and drops those with none.
func (m model) trim(texts map[string][]byte) error {
	names := slices.Sorted(maps.Keys(texts))
	files := make([]*ast.File, len(names))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	fset := token.NewFileSet()
	for i, name := range names {
		group.Go(func() (err error) {
			files[i], err = parse(fset, name, texts[name])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	r := m.reachableIn(files)
	for i, name := range names {
		texts[name] = r.excerpt(texts[name], files[i])
		if texts[name] == nil {
			delete(texts, name)
		}
	}
	return nil
}

// reachableIn finds the declarations that are exported or named by the model, and all
// that those mention. It goes by names, and so errs towards keeping. One that it
// wrongly dropped would be a type error or, behind a linkname, a refusal.
func (m model) reachableIn(files []*ast.File) *reachability {
	r := &reachability{originals: m.originals, waiting: map[string][]ast.Decl{}, mentioned: map[string]bool{}, needed: map[ast.Decl]bool{}}
	roots := slices.Concat(stackFunctions, m.originals)
	for _, file := range files {
		for _, decl := range file.Decls {
			for _, name := range declaredNames(&ast.File{Decls: []ast.Decl{decl}}) {
				first, _, _ := strings.Cut(name, ".") // a method waits for its type first
				r.waiting[first] = append(r.waiting[first], decl)
				if token.IsExported(first) {
					roots = append(roots, first)
				}
			}
		}
	}
	for _, name := range roots {
		r.mention(name)
	}
	for _, file := range m.files {
		for _, decl := range file.Decls {
			r.mentionAllBut(decl, localNames(decl))
		}
	}
	return r
}

// localNames lists the parameters of a declaration, and what it declares with :=. A local p would otherwise
// keep the runtime's type of that name, and with it most of the scheduler.
func localNames(decl ast.Decl) map[string]bool {
	names := map[string]bool{}
	for node := range ast.Preorder(decl) {
		switch node := node.(type) {
		case *ast.FuncType:
			for _, field := range node.Params.List {
				for _, name := range field.Names {
					names[name.Name] = true
				}
			}
		case *ast.AssignStmt:
			for _, left := range node.Lhs {
				if name, ok := left.(*ast.Ident); ok && node.Tok == token.DEFINE {
					names[name.Name] = true
				}
			}
		}
	}
	return names
}

// A reachability follows names from one declaration to another.
type reachability struct {
	originals []string
	waiting   map[string][]ast.Decl // for a name to be mentioned
	mentioned map[string]bool
	needed    map[ast.Decl]bool
}

func (r *reachability) mention(name string) {
	if r.mentioned[name] {
		return
	}
	r.mentioned[name] = true
	for _, decl := range r.waiting[name] {
		fn, isFunc := decl.(*ast.FuncDecl)
		switch {
		case r.needed[decl]:
		case isFunc && !fn.Name.IsExported() && !r.mentioned[fn.Name.Name]:
			r.waiting[fn.Name.Name] = append(r.waiting[fn.Name.Name], decl)
		case isFunc && !slices.Contains(r.originals, fn.Name.Name):
			r.needed[decl] = true
			r.mentionAll(&ast.FuncDecl{Recv: fn.Recv, Name: fn.Name, Type: fn.Type})
		default:
			r.needed[decl] = true
			r.mentionAll(decl)
		}
	}
}

// mentionAll passes over the names of fields and parameters, but not of methods.
func (r *reachability) mentionAll(root ast.Node) { r.mentionAllBut(root, nil) }

func (r *reachability) mentionAllBut(root ast.Node, skipped map[string]bool) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			if !skipped[node.Name] {
				r.mention(node.Name)
			}
		case *ast.Field:
			if _, mayBeMethod := node.Type.(*ast.FuncType); !mayBeMethod {
				r.mentionAll(node.Type)
				return false
			}
		}
		return true
	})
}

// excerpt returns a file's package clause and imports, and the declarations and
// linknames that were reached, each on its own line. It is nil if none were.
func (r *reachability) excerpt(text []byte, file *ast.File) []byte {
	type extent struct{ from, to token.Pos }
	extents, imports := []extent{{file.Package, file.Name.End()}}, genDecls(file, token.IMPORT)
	for i, decl := range file.Decls {
		if i < len(imports) || r.needed[decl] {
			extents = append(extents, extent{decl.Pos(), decl.End()})
		}
	}
	for _, comment := range directives(linknameDirective, file) {
		if fields := strings.Fields(comment.Text); len(fields) > 2 && r.mentioned[fields[1]] {
			extents = append(extents, extent{comment.Pos(), comment.End()})
		}
	}
	if len(extents) == 1+len(imports) {
		return nil
	}
	slices.SortFunc(extents, func(a, b extent) int { return int(a.from - b.from) })
	var kept []byte
	done := 0
	for _, s := range extents {
		from, to := int(s.from-file.FileStart), int(s.to-file.FileStart)
		if from >= done { // otherwise it is a comment inside a declaration
			kept = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(text[done:from], []byte("\n")))...)
			kept, done = append(kept, text[from:to]...), to
		}
	}
	return append(kept, '\n')
}
