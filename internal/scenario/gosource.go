package scenario

import (
	"cmp"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// GoName joins the letters and digits of some texts into the name of a Go test.
func GoName(texts ...string) string {
	const longest = 80
	name := "Test"
	for _, word := range strings.FieldsFunc(strings.Join(texts, " "), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name[:min(len(name), longest)]
}

// GoStrings writes a []string as Go source.
func GoStrings(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = strconv.Quote(text)
	}
	return "[]string{" + strings.Join(quoted, ", ") + "}"
}

// GoPackage returns the name of the package in a folder, less any _test, or else the fallback.
func GoPackage(dir, fallback string) string {
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // a folder that is not there has no package
	for _, entry := range entries {
		if match, _ := build.Default.MatchFile(cmp.Or(dir, "."), entry.Name()); !match || filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.PackageClauseOnly); err == nil {
			return strings.TrimSuffix(file.Name.Name, "_test")
		}
	}
	return fallback
}

// Relative names a path as seen from a test's folder, with slashes.
func Relative(dir, path string) (string, error) {
	from, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err == nil {
		path, err = filepath.Rel(from, path)
	}
	return filepath.ToSlash(path), err
}
