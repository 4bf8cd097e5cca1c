package reflect

import (
	"internal/abi"
	"unsafe"

	"odds/machine"
)

func makechan(t *abi.Type, capacity int) unsafe.Pointer {
	return unsafe.Pointer(machine.MakeChan(capacity, int(t.Elem().Size())))
}

func chancap(c unsafe.Pointer) int { return machine.Cap((*machine.Chan)(c)) }
func chanlen(c unsafe.Pointer) int { return machine.Len((*machine.Chan)(c)) }
func chanclose(c unsafe.Pointer)   { machine.Close((*machine.Chan)(c)) }

func (v Value) recv(polling bool) (Value, bool) {
	if v.typ().ChanDir() == abi.SendDir {
		panic("reflect: recv on send-only channel")
	}
	chosen, ok, cell := machine.Select(machine.AddCase(nil, 0, (*machine.Chan)(v.pointer()), nil, true), !polling)
	if chosen < 0 {
		return Value{}, false
	}
	return oddsValueIn(v.typ().Elem(), cell), ok
}

func (v Value) send(x Value, polling bool) bool {
	if v.typ().ChanDir() == abi.RecvDir {
		panic("reflect: send on recv-only channel")
	}
	x.mustBeExported()
	cell := x.oddsCell("reflect.Value.Send", v.typ().Elem())
	chosen, _, _ := machine.Select(machine.AddCase(nil, 0, (*machine.Chan)(v.pointer()), cell, false), !polling)
	return chosen == 0
}

func rselect(cases []runtimeSelect) (int, bool) {
	var list *machine.Case
	fallback := -1
	for i, k := range cases {
		switch c := (*machine.Chan)(k.ch); {
		case k.dir == SelectDefault:
			fallback = i
		case c == nil:
		case k.dir == SelectRecv:
			list = machine.AddCase(list, i, c, nil, true)
		default:
			sent := unsafe_New(k.typ.t.Elem())
			if k.val != nil {
				typedmemmove(k.typ.t.Elem(), sent, k.val)
			}
			list = machine.AddCase(list, i, c, sent, false)
		}
	}
	chosen, ok, received := machine.Select(list, fallback < 0)
	if chosen < 0 {
		return fallback, false
	}
	if received != nil {
		typedmemmove(cases[chosen].typ.t.Elem(), cases[chosen].val, received)
	}
	return chosen, ok
}
