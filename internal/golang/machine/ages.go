package machine

import (
	"math"

	"github.com/odds/odds/internal/golang/code"
)

// The routines here tell the models what Go's collector might have done.
//
// A count of all that a program has allocated would make every state new. So only
// an Age counts, which a model makes when it needs one. It counts whole units
// within a transition, and stops where the count no longer matters.

// The bytes of an Age, which package odds/machine declares.
const (
	ageCollections = iota
	ageUnits
	ageFinalizes
	ageSize
)

const (
	agingUnit = 256 << 10
	// agedUnits is the least that Go allocates between two collections of its own accord.
	agedUnits       = 8
	agedCollections = 2
	neverAging      = math.MaxInt64
)

func init() {
	define(map[string]routine{
		"machine.NewAge": func(c call) {
			t := c.Result.Type.Elem()
			if c.image.ageType == nil {
				c.image.grow()
				c.image.ageType = t
			}
			age, _ := c.allocate(t, 1)
			c.givePointer(age)
		},
		"machine.Collect":     func(c call) { c.age(ageCollections, 1, agedCollections) },
		"machine.CalledByOwn": func(c call) { c.giveBool(c.calledByOwn()) },
		"machine.Reachable":   func(c call) { c.giveBool(c.reachable(c.pointer(0), c.dynamicType(c.iface(1).descriptor).Type)) },
	})
}

// calledByOwn reports whether the target, or code that is edited with it, called
// the running function.
func (m *Machine) calledByOwn() bool {
	caller := m.caller()
	return caller.Users && (packageOf(caller.SSA) == m.image.source.Target.Pkg || !m.image.source.Downloaded(caller.SSA.Pos()))
}

// ageByAllocation is called once a unit has been allocated.
func (m *Machine) ageByAllocation() {
	units := 1 - m.untilAging/agingUnit
	m.untilAging += units * agingUnit
	if !m.permanent && m.evaluation == nil {
		m.age(ageUnits, int(min(units, agedUnits)), agedUnits)
	}
}

// age adds to one count of every Age.
func (m *Machine) age(count, added, limit int) {
	if m.image.ageType == nil {
		return
	}
	ages := append([]pointer(nil), m.image.staticAges...)
	for id := uint32(2); id < m.end; id += 2 {
		if m.objects[id].typ == m.image.ageType {
			ages = append(ages, pointerTo(id))
		}
	}
	for _, p := range ages {
		age := m.load(p, ageSize)
		sum := min(int(age[count])+added, limit)
		if age[ageFinalizes] != 0 && (count == ageCollections || sum == limit) {
			m.refuse("Go collects garbage by now, and may run a finalizer or a cleanup, which odds does not model",
				"replace the function that sets it with --stub 'FUNC=EXPR'")
		}
		if sum != int(age[count]) {
			m.overwrite(p, ageSize)[count] = byte(sum)
		}
	}
}

// reachable reports whether the program can reach target other than through an
// object of the type weak.
func (m *Machine) reachable(target pointer, weak *code.Type) bool {
	if target == zeroBase || target.static() && m.image.static(target.id()).global != nil {
		return true
	}
	w := newWalker(m)
	w.skip = weak
	for i := range m.frames[:m.userDepth()+1] {
		f := &m.frames[i]
		w.slots(m.stack[f.base:], m.image.site(f, true).Live)
	}
	for _, variable := range m.image.globals {
		w.pointer(variable)
	}
	w.finish()
	m.fuel -= int64(len(w.seen))
	return w.seen[target.id()]
}
