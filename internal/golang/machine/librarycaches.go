package machine

import (
	"slices"
	"strings"

	"github.com/odds/odds/internal/golang/code"
)

// The routines here keep the standard library's caches out of states.
func init() {
	define(map[string]routine{
		"machine.Precompute": precompute,
		"machine.IsTable": func(c call) {
			variable := c.pointer(0)
			owned := c.permanent || variable.static() && c.image.static(variable.id()).global != nil
			c.giveBool(owned && c.buildsTable(c.pointer(1)) || variable.static() && c.finishesCodec(c.pointer(1)))
		},
	})
}

// tablePackages lists, by prefix, the standard packages in which work that is
// done once depends on nothing that a program can change.
var tablePackages = []string{
	"compress/", "crypto/des", "crypto/elliptic", "crypto/internal/fips140/", "encoding/", "hash/", "html",
	"math/big", "regexp", "syscall", "text/template",
}

// buildsTable reports whether a function value is from one of those, and captures nothing.
func (m *Machine) buildsTable(closure pointer) bool {
	if !closure.static() {
		return false
	}
	fn := m.closureFunction(closure).SSA
	if fn == nil || len(fn.FreeVars) > 0 || packageOf(fn) == nil {
		return false
	}
	pkg := packageOf(fn)
	return m.image.source.Standard(pkg) && slices.ContainsFunc(tablePackages, func(prefix string) bool { return strings.HasPrefix(pkg.Path(), prefix) })
}

// finishesCodec reports whether a function value belongs to what encoding/json/v2
// has cached for a type. That package puts off part of the work until the first use.
func (m *Machine) finishesCodec(closure pointer) bool {
	if !closure.static() {
		return false
	}
	fn := m.closureFunction(closure).SSA
	return fn != nil && pathOf(packageOf(fn)) == "encoding/json/v2"
}

// A precomputation is the arguments of a call of precompute.
type precomputation struct {
	work pointer
	a, b iface
}

// precompute is func(work func(a, b any), a, b any).
func precompute(c call) {
	work, a, b := c.pointer(0), c.iface(1), c.iface(2)
	onHeap := func(p pointer) bool { return p != 0 && !p.static() }
	key := precomputation{work, a, b}
	if c.permanent || onHeap(work) || onHeap(a.data) || onHeap(b.data) || c.image.precomputed[key] {
		return
	}
	var refusal *Refusal
	c.inImage(func(w *Machine) {
		w.guard(func() {
			w.push(w.closureFunction(work))
			w.setWords(w.register(0, 5*code.Word), uint64(a.descriptor), uint64(a.data), uint64(b.descriptor), uint64(b.data), uint64(work))
		})
		if w.Run() == Refused {
			refusal = w.Refusal
		}
	})
	if refusal != nil {
		c.refuse(refusal.Cause, refusal.Advice)
	}
	c.image.precomputed[key] = true
}
