package library

import (
	"go/types"
	"os"
	"slices"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/machine"
)

// osRoutines are all that a program can learn of the world outside.
var osRoutines = machine.Routines{
	"machine.Release":  func(c call) { c.GiveText([]byte(c.Image().Source.Release())) },
	"machine.IsTest":   func(c call) { c.GiveBool(c.Image().Source.IsTest()) },
	"machine.Printing": func(c call) { c.GiveBool(c.Image().Options.Stdout != nil) },
	"machine.Environment": func(c call) {
		env, t := c.Image().Options.Env, c.Result.Type.Elem()
		start, _ := c.Allocate(t, len(env))
		for i, pair := range env {
			c.SetText(c.Writable(start.Add(i*t.Size), t.Size), []byte(pair))
		}
		c.GiveSlice(machine.Slice{Start: start, Len: len(env), Cap: len(env)})
	},
	"machine.PageSize":             func(c call) { c.GiveInt(os.Getpagesize()) },
	"machine.Godebug":              func(c call) { c.GiveText([]byte(c.Godebug(c.String(0)))) },
	"machine.checkStartupSettings": checkStartupSettings,
}

// checkStartupSettings refuses a change of GODEBUG that may come in time for
// net/http, which reads one setting as it is initialised. That takes an initialiser
// in a package that does not import it.
func checkStartupSettings(c call) {
	const setting, reader = "httpmuxgo121", "net/http"
	if machine.LastSetting(c.GodebugVariable(setting), setting) == machine.LastSetting(c.String(0), setting) {
		return
	}
	i := slices.IndexFunc(c.Frames(), func(f machine.Frame) bool { return f.Fn.SSA != nil && f.Fn.SSA.Synthetic == "package initializer" })
	if i < 0 || dependsOn(code.PackageOf(c.Frames()[i].Fn.SSA), reader, map[*types.Package]bool{}) {
		return
	}
	// Skipping the initialiser would hide the change.
	machine.RefuseFatally("an initialiser changes GODEBUG, perhaps before "+reader+" reads "+setting,
		"set it with a godebug line in go.mod instead")
}

func dependsOn(pkg *types.Package, path string, seen map[*types.Package]bool) bool {
	seen[pkg] = true
	return pkg.Path() == path || slices.ContainsFunc(pkg.Imports(), func(dep *types.Package) bool {
		return !seen[dep] && dependsOn(dep, path, seen)
	})
}
