package load

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

const (
	machinePath      = "odds/machine"
	modelFilePrefix  = "model:" // starts a model file's name in positions
	originalPrefix   = "original_"
	declarationsOnly = "//odds:declarations-only"
)

// newName matches what a model adds: a name, a method, or any method of a new type.
var newName = regexp.MustCompile(`(^|\.)[oO]dds`)

// A model is source that is added to a package, and replaces parts of it.
type model struct {
	files            []*ast.File
	texts            [][]byte
	declarationsOnly bool
	originals        []string // functions and methods to keep under originalPrefix
}

func isModelFile(name string) bool { return strings.HasPrefix(name, modelFilePrefix) }

// readModel parses a package's model, which is empty for most.
func (l *loader) readModel(importPath string) (m model, problems []diagnostic) {
	if l.models == nil || !fs.ValidPath(importPath) {
		return m, nil
	}
	entries, err := fs.ReadDir(l.models, importPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return m, syntaxDiagnostics(err)
	}
	for _, entry := range entries {
		name := path.Join(importPath, entry.Name())
		if entry.IsDir() || path.Ext(name) != ".go" || isTestFile(name) || !l.selectsModel(name) {
			continue
		}
		if err := l.addModelFile(&m, name); err != nil {
			problems = append(problems, syntaxDiagnostics(err)...)
		}
	}
	return m, problems
}

// selectsModel reports whether a model file's build constraint suits the target's toolchain.
func (l *loader) selectsModel(name string) bool {
	config := l.toolchain.buildContext(false)
	config.JoinPath = path.Join
	config.OpenFile = func(name string) (io.ReadCloser, error) { return l.models.Open(name) }
	match, err := config.MatchFile(path.Split(name))
	return match || err != nil // parsing the file reports the error
}

func (l *loader) addModelFile(m *model, name string) error {
	text, err := fs.ReadFile(l.models, name)
	if err != nil {
		return err
	}
	file, err := parse(l.sources.fset, modelFilePrefix+name, text)
	if err != nil {
		return err
	}
	m.files, m.texts = append(m.files, file), append(m.texts, text)
	// The directive may come anywhere before the first declaration.
	header := text
	if len(file.Decls) > 0 {
		header = text[:file.Decls[0].Pos()-file.FileStart]
	}
	for line := range bytes.Lines(header) {
		m.declarationsOnly = m.declarationsOnly || string(bytes.TrimSpace(line)) == declarationsOnly
	}
	for node := range ast.Preorder(file) {
		if id, ok := node.(*ast.Ident); ok && strings.HasPrefix(id.Name, originalPrefix) {
			m.originals = append(m.originals, id.Name[len(originalPrefix):])
		}
	}
	return nil
}

// staleDeclarations finds what a model means to replace, but u does not declare.
// Whatever has taken its place would run unmodelled.
func (l *loader) staleDeclarations(u *unit) (problems []diagnostic) {
	if len(u.modelFiles) == 0 {
		return nil
	}
	declared := map[string]bool{"init": true}
	for _, name := range declaredNames(u.own...) {
		declared[name] = true
	}
	for _, file := range u.modelFiles {
		for _, name := range declaredNames(file) {
			if !declared[name] && !newName.MatchString(name) {
				message := fmt.Sprintf("this model replaces %s.%s, which %s does not have", u.path, name, l.toolchain.GOVERSION)
				problems = append(problems, l.sources.at(file.Package, message))
			}
		}
	}
	return problems
}

// apply removes from u's own files what the model replaces.
func (m model) apply(u *unit) {
	if len(m.files) == 0 {
		return
	}
	replaced := map[string]bool{"init": m.declarationsOnly}
	for _, name := range declaredNames(m.files...) {
		replaced[name] = true
	}
	for _, file := range u.own {
		for _, fn := range funcDecls(file) {
			if replaced[funcName(fn)] && slices.Contains(m.originals, fn.Name.Name) {
				fn.Name.Name = originalPrefix + fn.Name.Name
			} else if m.declarationsOnly {
				fn.Body = nil
			}
		}
		removeDeclarations(file, replaced)
		if m.declarationsOnly {
			removeTypedInitialisers(file)
		}
	}
	m.unlinkNatives(u)
}

// unlinkNatives keeps a model's bodiless function from inheriting the
// linkname of the function that it replaces.
func (m model) unlinkNatives(u *unit) {
	own := linknames(m.files)
	for _, fn := range funcDecls(m.files...) {
		if name := funcName(fn); fn.Body == nil && own[name] == "" {
			delete(u.links, name)
		}
	}
}

// removeTypedInitialisers drops the initialisers that no variable needs for its
// type. The others are checked, and then left out of the package's init.
func removeTypedInitialisers(file *ast.File) {
	for _, decl := range genDecls(file, token.VAR) {
		for _, spec := range decl.Specs {
			if spec := spec.(*ast.ValueSpec); spec.Type != nil {
				spec.Values = nil
			}
		}
	}
}

// withoutBodies empties the functions of a gofmt-ed file, keeping its line
// numbers. That is much cheaper than parsing them only to drop them.
func (m model) withoutBodies(text []byte) []byte {
	kept := make([]byte, 0, len(text)/2)
	for len(text) > 0 {
		line, rest, _ := bytes.Cut(text, []byte("\n"))
		kept = append(append(kept, line...), '\n')
		if bytes.HasPrefix(line, []byte("func ")) && bytes.HasSuffix(line, []byte(" {")) && !m.mayKeep(line) {
			body := text[len(line):]
			if end := bytes.Index(body, []byte("\n}")); end >= 0 && bytes.HasPrefix(body[end:], []byte("\n}\n")) {
				for range bytes.Count(body[:end], []byte("\n")) {
					kept = append(kept, '\n')
				}
				rest = body[end+1:]
			}
		}
		text = rest
	}
	return kept
}

func (m model) mayKeep(header []byte) bool {
	return slices.ContainsFunc(m.originals, func(name string) bool { return bytes.Contains(header, []byte(name)) })
}
