package load

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
)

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
