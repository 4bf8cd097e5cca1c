package machine

import (
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

// The routines here are all that a program can learn of, or do to, the world outside.
func init() {
	define(map[string]routine{
		"print":   func(c call) { c.print("", "") },
		"println": func(c call) { c.print(" ", "\n") },
		"goStatement": func(c call) {
			c.refuse("the program starts a goroutine, which odds does not model yet", "replace the function that starts it with --stub 'FUNC=EXPR'")
		},

		"machine.Release":  func(c call) { c.giveText([]byte(c.image.source.Release())) },
		"machine.IsTest":   func(c call) { c.giveBool(c.image.source.IsTest()) },
		"machine.Printing": func(c call) { c.giveBool(c.image.options.Stdout != nil) },
		"machine.Write": func(c call) {
			if out := c.stream(c.int(0)); out != nil {
				c.write(out, c.text(1))
			}
		},
		"machine.Environment": func(c call) {
			env, t := c.image.options.Env, c.Result.Type.Elem()
			start, _ := c.allocate(t, len(env))
			for i, pair := range env {
				c.setText(c.writable(start.add(i*t.Size), t.Size), []byte(pair))
			}
			c.giveSlice(slice{start, len(env), len(env)})
		},
		"machine.Refuse":        func(c call) { c.refuse(c.string(0), c.string(1)) },
		"machine.RefuseCall":    func(c call) { c.refuse(c.libraryEntry()+" "+c.string(0), adviseStub) },
		"machine.Assume":        func(c call) { c.assume(c.string(0)) },
		"machine.PageSize":      func(c call) { c.giveInt(os.Getpagesize()) },
		"machine.CallerPackage": func(c call) { c.giveText([]byte(pathOf(packageOf(c.caller().SSA)))) },
		"machine.synchronisesUser": func(c call) {
			entry := strings.TrimLeft(c.libraryEntry(), "(*")
			c.giveBool(entry == "" || strings.HasPrefix(entry, "sync") && !strings.HasPrefix(entry, "sync.WaitGroup") && !strings.HasPrefix(entry, "sync.Pool"))
		},
		"machine.CalledByLibrary": func(c call) { c.giveBool(c.calledByLibrary()) },
	})
}

// calledByLibrary reports whether the standard library called the running function.
func (m *Machine) calledByLibrary() bool { return !m.caller().Users }

// caller returns the function that called the running one.
func (m *Machine) caller() *code.Function {
	depth := len(m.frames) - 2
	for depth > 0 && m.frames[depth].fn.Wrapper {
		depth--
	}
	return m.frames[depth].fn
}

func (m *Machine) stream(descriptor int) io.Writer {
	if descriptor == 1 {
		return m.image.options.Stdout
	}
	return m.image.options.Stderr
}

func (m *Machine) write(out io.Writer, text []byte) {
	m.progressed()
	if _, err := out.Write(text); err != nil {
		m.refuse("cannot pass on the program's output: "+err.Error(), "")
	}
}

// print is the built-in function of that name.
func (c call) print(separator, end string) {
	out := c.stream(2)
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
			line = append(line, c.text(i)...)
		case t.Scalar() || t.Complex():
			line = appendNumber(line, t, c.concrete(c.value(i)))
		case t.Kind == reflect.Slice:
			line = fmt.Appendf(line, "[%d/%d]%#x", c.slice(i).len, c.capacities(nil, c.slice(i))[0], uint64(c.slice(i).start))
		case t.Kind == reflect.Interface:
			line = fmt.Appendf(line, "(%#x,%#x)", uint64(c.iface(i).descriptor), uint64(c.iface(i).data))
		default:
			line = strconv.AppendUint(append(line, "0x"...), c.word(i), 16)
		}
	}
	c.write(out, append(line, end...))
}
