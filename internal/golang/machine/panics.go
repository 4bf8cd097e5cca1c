package machine

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

// A programPanic is a panic that an instruction raises in the program. Its
// value is the text, as a string or as a type of the modelled runtime.
type programPanic struct{ typeName, text string }

func (m *Machine) panicRuntime(text string) { panic(programPanic{"errorString", text}) }
func (m *Machine) panicPlain(text string)   { panic(programPanic{"plainError", text}) }
func (m *Machine) panicString(text string)  { panic(programPanic{"", text}) }
func (m *Machine) panicDivide()             { m.panicRuntime("integer divide by zero") }
func (m *Machine) panicNil()                { m.panicRuntime("invalid memory address or nil pointer dereference") }

// panicBounds reports x against the bound y. A negative x is reported alone.
func (m *Machine) panicBounds(format, negative string, x int64, signed bool, y int64) {
	if signed && x < 0 {
		panic(programPanic{"boundsError", fmt.Sprintf(negative, strconv.FormatInt(x, 10))})
	}
	panic(programPanic{"boundsError", fmt.Sprintf(format, strconv.FormatUint(uint64(x), 10), y)})
}

func (m *Machine) panicIndex(index int64, signed bool, length int64) {
	m.panicBounds("index out of range [%s] with length %d", "index out of range [%s]", index, signed, length)
}

func (m *Machine) runtimeType(name string) types.Type {
	return m.image.pkg("runtime").Pkg.Scope().Lookup(name).Type()
}

func (m *Machine) raise(p programPanic) {
	t := stringType
	if p.typeName != "" {
		t = m.runtimeType(p.typeName)
	}
	data := m.newText(m.image.types.Of(t), p.text)
	if p.typeName == "TypeAssertionError" {
		t = types.NewPointer(t)
	}
	if m.evaluation != nil && !slices.ContainsFunc(m.frames, func(f frame) bool { return f.fn.Defers != nil }) {
		m.refuse("it panics: "+p.text, "")
	}
	m.throw(iface{m.image.info(m.image.types.Of(t)).descriptor, data})
}

// newText allocates a value of a type that is laid out as a string.
func (m *Machine) newText(t *code.Type, text string) pointer {
	data, _ := m.allocate(t, 1)
	m.setText(m.writable(data, 2*code.Word), []byte(text))
	return data
}

func (m *Machine) notePanic() {
	if m.image.options.Stderr != nil {
		m.panickedAt = m.image.source.Where(m.userPos())
	}
}

// nilPanic returns what unwinds the stack for panic(nil).
func (m *Machine) nilPanic() iface {
	switch setting := m.godebug("panicnil"); setting {
	case "", "0":
		return iface{m.image.info(m.image.types.Of(types.NewPointer(m.runtimeType("PanicNilError")))).descriptor, zeroBase}
	case "1":
		t := m.image.types.Of(m.image.pkg(intrinsics).Type("nilPanic").Type())
		return iface{m.image.info(t).descriptor, m.newText(t, "nil")}
	default:
		m.refuse("GODEBUG has panicnil="+setting, "set it to 0 or 1")
		return iface{}
	}
}

// isNilPanic reports whether value stands for nil, under panicnil=1.
func (m *Machine) isNilPanic(value iface) bool {
	if value.descriptor == 0 {
		return false
	}
	named, ok := m.dynamicType(value.descriptor).Go.(*types.Named)
	return ok && named.Obj().Name() == "nilPanic" && named.Obj().Pkg().Path() == intrinsics
}

// unwind sends a panic to the innermost frame that has deferred calls.
func (m *Machine) unwind(value iface) {
	for depth := len(m.frames); depth > 0; depth-- {
		f := &m.frames[depth-1]
		defers := f.fn.Defers
		if defers == nil || f.pc < int(defers.Ready) || m.loadPointer(pointerIn(m.stack[f.base+int(defers.List):])) == 0 {
			continue
		}
		m.noteLeftCalls(depth - 1)
		m.frames, f.pc = m.frames[:depth], int(defers.Unwind)
		m.setWords(m.register(defers.Panic, 2*code.Word), uint64(value.descriptor), uint64(value.data))
		return
	}
	if m.permanent {
		m.refuse("an initialiser of the standard library panics without an operating system", "")
	}
	if m.evaluation != nil {
		m.refuse("it panics", "")
	}
	m.frames = m.frames[:0]
	m.push(m.image.Function(m.image.Runtime("uncaught")))
	m.setWords(m.register(0, 2*code.Word), uint64(value.descriptor), uint64(value.data))
}

func init() {
	define(map[string]routine{
		"recover":              recoverPanic,
		"machine.PanicPlain":   func(c call) { c.panicPlain(c.string(0)) },
		"machine.PanicRuntime": func(c call) { c.panicRuntime(c.string(0)) },
		"yieldedLate":          yieldedLate,
		"swallowedPanic": func(c call) {
			c.panicRuntime("range function recovered a loop body panic and did not resume panicking")
		},
		"ssa:wrapnilchk": checkReceiver,
	})
}

// checkReceiver panics if a value method is called through a nil pointer.
func checkReceiver(c call) {
	if c.pointer(0) != 0 {
		c.give(c.word(0))
		return
	}
	if method, ok := c.top().fn.SSA.Object().(*types.Func); ok && method.Signature().TypeParams().Len() > 0 {
		c.panicNil() // gc gives a generic method no wrapper
	}
	receiver, method := c.string(1), c.string(2)
	if name, _, generic := strings.Cut(receiver, "["); generic {
		receiver = name + "[...]"
	}
	target := c.image.source.Target.Pkg
	if name, ok := strings.CutPrefix(receiver, target.Path()+"."); ok {
		receiver = code.PackagePath(target) + "." + name
	}
	c.panicPlain(fmt.Sprintf("value method %s.%s called using nil *%s pointer", receiver, method, unqualified(receiver)))
}

// recoverPanic stops a panic only for a function that the unwinding frame has
// called itself, as the language requires.
func recoverPanic(c call) {
	c.give(0, 0)
	depth := len(c.frames) - 1
	if c.frames[depth].fn.Wrapper { // `defer recover()` acts for the function that deferred it
		depth--
	}
	for depth--; depth >= 0 && c.frames[depth].fn.Wrapper && c.frames[depth].fn.Defers == nil; {
		depth--
	}
	if depth < 0 {
		return
	}
	if f := &c.frames[depth]; f.fn.Defers != nil && f.pc == int(f.fn.Defers.Unwind) {
		value := c.stackView(f.base+int(f.fn.Defers.Panic), 2*code.Word)
		if !c.isNilPanic(interfaceIn(value.bytes)) || c.inRuntime() {
			c.copy(c.result(), value)
		}
		c.setWords(value, 0, 0)
	}
}

// inRuntime reports whether the running function belongs to package odds/machine.
func (m *Machine) inRuntime() bool {
	fn := m.top().fn.SSA
	return fn != nil && packageOf(fn) == m.image.pkg(intrinsics).Pkg
}

// yieldedLate takes the state that go/ssa keeps for a range-over-func loop.
func yieldedLate(c call) {
	const busy, done = -1, -2
	switch prefix := "range function continued iteration after "; c.int(0) {
	case busy:
		c.panicRuntime(prefix + "loop body panic")
	case done:
		c.panicRuntime(prefix + "whole loop exit")
	default:
		c.panicRuntime(prefix + "function for loop body returned false")
	}
}
