package fmtsort

import (
	"reflect"

	"odds/machine"
)

// compare orders types by name in an outcome and in output, which the program cannot read.
func compare(a, b reflect.Value) int {
	if a.Kind() == reflect.Interface && b.Kind() == reflect.Interface && !a.IsNil() && !b.IsNil() && a.Elem().Type() != b.Elem().Type() {
		if machine.Blind == nil && !machine.Printing() {
			machine.Refuse("the program formats a map with keys of different types, which Go orders by the addresses of the types", "sort the keys yourself")
		}
		if x, y := a.Elem().Type().String(), b.Elem().Type().String(); x != y {
			return original_compare(reflect.ValueOf(x), reflect.ValueOf(y))
		}
	}
	return original_compare(a, b)
}
