package machine

import (
	"slices"
	"strings"

	"github.com/odds/odds/internal/code"
)

func init() {
	define(map[string]routine{
		"machine.Godebug": func(c call) { c.giveText([]byte(c.godebug(c.string(0)))) },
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
	var value string
	for setting := range strings.SplitSeq(defaults+","+m.godebugVariable(name), ",") {
		if rest, ok := strings.CutPrefix(setting, name+"="); ok {
			value = rest
		}
	}
	if strings.Contains(value, "#") {
		m.refuse("GODEBUG has "+name+"="+value+", which depends on a hash of the call stack", "remove the pattern after #")
	}
	return value
}

// godebugVariable returns the environment's GODEBUG, as a setting sees it. Go
// initialises the standard library before the program can change the variable.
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
