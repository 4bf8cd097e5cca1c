package machine

import (
	"go/types"
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

func init() {
	define(map[string]routine{
		"machine.Godebug": func(c call) { c.giveText([]byte(c.godebug(c.string(0)))) },

		"machine.checkStartupSettings": checkStartupSettings,
	})
}

// godebug returns the value of a GODEBUG setting: the environment's, or else the
// default of the build. It is empty if neither names the setting, or if the
// toolchain no longer has it.
func (m *Machine) godebug(name string) string {
	removed, err := m.image.source.RemovedGODEBUG()
	m.check(err)
	if slices.Contains(removed, name) {
		return ""
	}
	defaults, err := m.image.source.DefaultGODEBUG()
	m.check(err)
	value := lastValue(defaults+","+m.godebugVariable(name), name)
	if strings.Contains(value, "#") {
		m.refuse("GODEBUG has "+name+"="+value+", which depends on a hash of the call stack", "remove the pattern after #")
	}
	return value
}

// lastValue returns what a list such as "a=1,b=0" last says of name.
func lastValue(settings, name string) (value string) {
	for setting := range strings.SplitSeq(settings, ",") {
		if rest, ok := strings.CutPrefix(setting, name+"="); ok {
			value = rest
		}
	}
	return value
}

// godebugVariable returns the environment's GODEBUG, as a setting sees it. The
// initialisers of the standard library see it unchanged; see checkStartupSettings.
func (m *Machine) godebugVariable(setting string) string {
	const immutable = "fips140" // keeps the value that it had at the start
	if !m.permanent && setting != immutable {
		changed := m.loadPointer(pointer(m.image.Global(m.image.pkg(intrinsics).Var("changedGodebug"))))
		if changed != 0 {
			return string(m.text(m.load(changed, 2*code.Word)))
		}
	}
	const prefix = "GODEBUG="
	env := m.image.options.Env
	if i := slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, prefix) }); i >= 0 {
		return env[i][len(prefix):]
	}
	return ""
}

// checkStartupSettings refuses a change of GODEBUG that may come in time for
// net/http, which reads one setting as it is initialised. That takes an initialiser
// in a package that does not import it.
func checkStartupSettings(c call) {
	const setting, reader = "httpmuxgo121", "net/http"
	if lastValue(c.godebugVariable(setting), setting) == lastValue(c.string(0), setting) {
		return
	}
	i := slices.IndexFunc(c.frames, func(f frame) bool { return f.fn.SSA != nil && f.fn.SSA.Synthetic == "package initializer" })
	if i < 0 || dependsOn(packageOf(c.frames[i].fn.SSA), reader, map[*types.Package]bool{}) {
		return
	}
	refusal := c.refusal("an initialiser changes GODEBUG, perhaps before "+reader+" reads "+setting,
		"set it with a godebug line in go.mod instead")
	refusal.Fatal = true // skipping the initialiser would hide the change
	panic(refusal)
}

func dependsOn(pkg *types.Package, path string, seen map[*types.Package]bool) bool {
	seen[pkg] = true
	return pkg.Path() == path || slices.ContainsFunc(pkg.Imports(), func(dep *types.Package) bool {
		return !seen[dep] && dependsOn(dep, path, seen)
	})
}
