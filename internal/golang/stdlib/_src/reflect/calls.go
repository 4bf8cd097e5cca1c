package reflect

import (
	"internal/abi"
	"unsafe"
)

// A call passes through cells, which point to each argument and then to the
// place for each result.

// oddsCaller returns the way to call a function of type t, or a method of that
// type, whose first cell holds the data word of its receiver.
func oddsCaller(t *abi.FuncType, method bool) func(callee unsafe.Pointer, cells *unsafe.Pointer)

// oddsAdapt returns a function of type t that hands its cells to work.
func oddsAdapt(t *abi.FuncType, work func(cells *unsafe.Pointer)) unsafe.Pointer

// oddsMethod returns how the type dynamic implements a method of the type static.
func oddsMethod(static *abi.Type, index int, dynamic *abi.Type) unsafe.Pointer

// oddsBind returns the code of a method value, and the cell of its receiver.
func (v Value) oddsBind(op string) (callee, cell unsafe.Pointer) {
	index := int(v.flag >> flagMethodShift)
	receiver := Value{v.typ(), v.ptr, v.flag&flagIndir | flag(v.typ().Kind())}
	if receiver.Kind() == Interface {
		if !receiver.Type().Method(index).IsExported() {
			panic("reflect: " + op + " of unexported method")
		}
		receiver = receiver.Elem()
		if !receiver.IsValid() {
			panic("reflect: " + op + " of method on nil interface value")
		}
	}
	data := receiver.ptr
	if receiver.typ().IsDirectIface() {
		data = receiver.pointer()
	}
	return oddsMethod(v.typ(), index, receiver.typ()), unsafe.Pointer(&data)
}

func (v Value) call(op string, in []Value) []Value {
	t := v.Type().common().FuncType()
	var callee, receiver unsafe.Pointer
	var cells []unsafe.Pointer
	if v.flag&flagMethod != 0 {
		callee, receiver = v.oddsBind(op)
		cells = append(cells, receiver)
	} else if v.pointer() == nil {
		panic("reflect.Value.Call: call of nil function")
	} else {
		callee = v.pointer()
	}
	for i, arg := range oddsArguments(op, t, in) {
		arg.mustBeExported()
		cells = append(cells, arg.oddsCell("reflect.Value.Call", t.In(i)))
	}
	firstResult := len(cells)
	for _, result := range t.OutSlice() {
		cells = append(cells, unsafe_New(result))
	}
	oddsCaller(t, receiver != nil)(callee, unsafe.SliceData(cells))
	return oddsValuesIn(t.OutSlice(), cells[firstResult:])
}

func oddsValuesIn(types []*abi.Type, cells []unsafe.Pointer) []Value {
	if len(types) == 0 {
		return nil
	}
	values := make([]Value, len(types))
	for i, t := range types {
		values[i] = oddsValueIn(t, cells[i])
	}
	return values
}

// oddsArguments checks the arguments, and gathers the variadic ones in a slice.
func oddsArguments(op string, t *abi.FuncType, in []Value) []Value {
	fixed, gathers := t.NumIn(), op == "Call" && t.IsVariadic()
	if gathers {
		fixed--
	}
	switch {
	case op == "CallSlice" && !t.IsVariadic():
		panic("reflect: CallSlice of non-variadic function")
	case len(in) < fixed:
		panic("reflect: " + op + " with too few input arguments")
	case len(in) > fixed && !gathers:
		panic("reflect: " + op + " with too many input arguments")
	}
	for _, arg := range in {
		if !arg.IsValid() {
			panic("reflect: " + op + " using zero Value argument")
		}
	}
	for i, arg := range in[:fixed] {
		if wanted := toType(t.In(i)); !arg.Type().AssignableTo(wanted) {
			panic("reflect: " + op + " using " + arg.Type().String() + " as type " + wanted.String())
		}
	}
	if !gathers {
		return in
	}
	rest := MakeSlice(toType(t.In(fixed)), len(in)-fixed, len(in)-fixed)
	for i, arg := range in[fixed:] {
		if wanted := rest.Type().Elem(); !arg.Type().AssignableTo(wanted) {
			panic("reflect: cannot use " + arg.Type().String() + " as type " + wanted.String() + " in " + op)
		}
		rest.Index(i).Set(arg)
	}
	return append(in[:fixed:fixed], rest)
}

func MakeFunc(typ Type, fn func(args []Value) (results []Value)) Value {
	t := typ.common().FuncType()
	if t == nil {
		panic("reflect: call of MakeFunc with non-Func type")
	}
	return Value{typ.common(), oddsAdapt(t, oddsMade{t, fn}.oddsForward), flag(Func)}
}

// Functions named oddsForward only pass a call on, so recover looks through them.

type oddsMade struct {
	t  *abi.FuncType
	fn func([]Value) []Value
}

func (made oddsMade) oddsForward(first *unsafe.Pointer) {
	t := made.t
	cells := unsafe.Slice(first, t.NumIn()+t.NumOut())
	results := made.fn(oddsValuesIn(t.InSlice(), cells))
	if len(results) != t.NumOut() {
		panic("reflect: wrong return count from function created by MakeFunc")
	}
	for i, result := range results {
		switch {
		case !result.IsValid():
			panic("reflect: function created by MakeFunc using closure returned zero Value")
		case result.flag&flagRO != 0:
			panic("reflect: function created by MakeFunc using closure returned value obtained from unexported field")
		}
		cells[t.NumIn()+i] = result.oddsCell("reflect.MakeFunc", t.Out(i))
	}
}

type oddsBound struct {
	t      *abi.FuncType
	method Value
}

func (bound oddsBound) oddsForward(first *unsafe.Pointer) {
	callee, receiver := bound.method.oddsBind("call")
	cells := append([]unsafe.Pointer{receiver}, unsafe.Slice(first, bound.t.NumIn()+bound.t.NumOut())...)
	oddsCaller(bound.t, true)(callee, &cells[0])
}

func makeMethodValue(op string, v Value) Value {
	v.oddsBind(op)
	t := v.Type().common()
	return Value{t, oddsAdapt(t.FuncType(), oddsBound{t.FuncType(), v}.oddsForward), v.flag&flagRO | flag(Func)}
}

func methodValueCallCodePtr() uintptr { return ValueOf(methodValueCall).Pointer() }
