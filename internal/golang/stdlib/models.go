// Package stdlib holds the Go source that stands in for the parts of the
// standard library that rest on the runtime or the operating system.
//
// The loader adds the files in _src/PATH to the package with that import path.
// A declaration there replaces the package's own of the same name, which stays
// available as original_NAME. Everything else runs from Go's own source. New
// names begin with "odds", so that they cannot collide. Any other name that the
// package lacks is an error.
//
// A file's build constraint, such as go1.27 or !go1.27, is held against the
// target's toolchain. That is how a model varies by release (docs/releases.md).
//
// Models run on the machine like any other code, so their variables are part of
// a state and they may draw. They reach the machine through package
// odds/machine, whose functions without a body are the machine's routines.
package stdlib

import (
	"embed"
	"io/fs"
)

//go:embed all:_src
var embedded embed.FS

// Source returns the models, each under its package's import path.
func Source() fs.FS {
	source, err := fs.Sub(embedded, "_src")
	if err != nil {
		panic(err) // the name is a constant, and valid
	}
	return source
}
