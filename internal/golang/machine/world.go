package machine

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

var printRoutines = Routines{
	"print":   func(c Call) { c.print("", "") },
	"println": func(c Call) { c.print(" ", "\n") },
	"goStatement": func(c Call) {
		Refuse("the program starts a goroutine, which odds does not model yet", "replace the function that starts it with --stub 'FUNC=EXPR'")
	},

	"machine.Write": func(c Call) {
		if out := c.image.stream(c.Int(0)); out != nil {
			c.m.write(out, c.Bytes(1))
		}
	},
}

func (im *Image) stream(descriptor int) io.Writer {
	if descriptor == 1 {
		return im.Options.Stdout
	}
	return im.Options.Stderr
}

func (m *Machine) write(out io.Writer, text []byte) {
	m.progressed()
	if _, err := out.Write(text); err != nil {
		Refuse("cannot pass on the program's output: "+err.Error(), "")
	}
}

// print is the built-in function of that name.
func (c Call) print(separator, end string) {
	out := c.image.stream(2)
	if out == nil {
		return
	}
	var line []byte
	for i, arg := range c.Args {
		if i > 0 {
			line = append(line, separator...)
		}
		switch t := arg.Type; {
		case t.Kind == reflect.String:
			line = append(line, c.Bytes(i)...)
		case t.Scalar() || t.Complex():
			line = appendNumber(line, t, c.Concrete(c.Value(i)))
		case t.Kind == reflect.Slice:
			line = fmt.Appendf(line, "[%d/%d]%#x", c.Slice(i).Len, c.capacities(nil, c.Slice(i))[0], uint64(c.Slice(i).Start))
		case t.Kind == reflect.Interface:
			line = fmt.Appendf(line, "(%#x,%#x)", uint64(c.Interface(i).Descriptor), uint64(c.Interface(i).Data))
		default:
			line = strconv.AppendUint(append(line, "0x"...), c.Word(i), 16)
		}
	}
	c.m.write(out, append(line, end...))
}

// Godebug returns the value of a GODEBUG setting: the environment's, or else the
// default of the build. It is empty if neither names the setting, or if the
// toolchain no longer has it.
func (m *Memory) Godebug(name string) string {
	removed, err := m.image.Source.RemovedGODEBUG()
	Check(err)
	if slices.Contains(removed, name) {
		return ""
	}
	defaults, err := m.image.Source.DefaultGODEBUG()
	Check(err)
	value := LastSetting(defaults+","+m.GodebugVariable(name), name)
	if strings.Contains(value, "#") {
		Refuse("GODEBUG has "+name+"="+value+", which depends on a hash of the call stack", "remove the pattern after #")
	}
	return value
}

// LastSetting returns what a list such as "a=1,b=0" last says of name.
func LastSetting(settings, name string) (value string) {
	for setting := range strings.SplitSeq(settings, ",") {
		if rest, ok := strings.CutPrefix(setting, name+"="); ok {
			value = rest
		}
	}
	return value
}

// GodebugVariable returns the environment's GODEBUG, as a setting sees it. The
// initialisers of the standard library see it unchanged; see checkStartupSettings.
func (m *Memory) GodebugVariable(setting string) string {
	const immutable = "fips140" // keeps the value that it had at the start
	if !m.writesImage && setting != immutable {
		changed := m.LoadPointer(m.image.runtimeVariable("changedGodebug"))
		if changed != 0 {
			return string(m.LoadText(m.Load(changed, 2*code.Word)))
		}
	}
	const prefix = "GODEBUG="
	env := m.image.Options.Env
	if i := slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, prefix) }); i >= 0 {
		return env[i][len(prefix):]
	}
	return ""
}
