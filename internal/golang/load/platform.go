package load

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// FusingProcessor returns the target's GOARCH if gc computes x*y+z with one rounding
// there, and otherwise "".
func (p *Program) FusingProcessor() string {
	t := p.loader.toolchain
	if t.GOARCH == "mips64le" || t.GOARCH == "wasm" || t.GOARCH == "amd64" && t.GOAMD64 < "v3" {
		return ""
	}
	return t.GOARCH
}

// Downloaded reports whether pos lies in the module cache or in a vendor folder.
func (p *Program) Downloaded(pos token.Pos) bool {
	name := p.SSA.Fset.PositionFor(pos, false).Filename
	return below(p.loader.toolchain.GOMODCACHE, name) || slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "vendor")
}
