package load

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// Platform returns the GOOS and GOARCH that the target is read for.
func (p *Program) Platform() (system, processor string) {
	return p.loader.toolchain.GOOS, p.loader.toolchain.GOARCH
}

// FusesFloats reports whether gc computes x*y+z with one rounding on the target's processor.
func (p *Program) FusesFloats() bool {
	t := p.loader.toolchain
	return t.GOARCH != "mips64le" && (t.GOARCH != "amd64" || t.GOAMD64 >= "v3")
}

// Downloaded reports whether pos lies in the module cache or in a vendor folder.
func (p *Program) Downloaded(pos token.Pos) bool {
	name := p.SSA.Fset.PositionFor(pos, false).Filename
	return below(p.loader.toolchain.GOMODCACHE, name) || slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "vendor")
}
