package reflect

import "unsafe"

// deepValueEqual replaces Go's, which puts each pair of addresses in order.
func deepValueEqual(a, b Value, visited map[visit]bool) bool {
	if !a.IsValid() || !b.IsValid() || a.Type() != b.Type() {
		return !a.IsValid() && !b.IsValid()
	}
	switch a.Kind() {
	case Func:
		return a.IsNil() && b.IsNil()
	case Interface:
		return deepValueEqual(a.Elem(), b.Elem(), visited)
	case Array:
		return oddsEqualParts(a, b, a.Len(), Value.Index, visited)
	case Struct:
		return oddsEqualParts(a, b, a.NumField(), Value.Field, visited)
	case Pointer, Slice, Map:
		return oddsEqualReferents(a, b, visited)
	}
	return a.Equal(b)
}

func oddsEqualParts(a, b Value, count int, part func(Value, int) Value, visited map[visit]bool) bool {
	for i := range count {
		if !deepValueEqual(part(a, i), part(b, i), visited) {
			return false
		}
	}
	return true
}

func oddsEqualReferents(a, b Value, visited map[visit]bool) bool {
	switch {
	case a.IsNil() != b.IsNil() || a.Kind() != Pointer && a.Len() != b.Len():
		return false
	case a.UnsafePointer() == b.UnsafePointer():
		return true
	}
	// A pair met again is either being compared or was found equal.
	pair := visit{a.oddsIdentity(), b.oddsIdentity(), a.Type()}
	if visited[pair] {
		return true
	}
	visited[pair] = true
	switch a.Kind() {
	case Pointer:
		return deepValueEqual(a.Elem(), b.Elem(), visited)
	case Slice:
		return oddsEqualParts(a, b, a.Len(), Value.Index, visited)
	}
	for pairs := a.MapRange(); pairs.Next(); {
		if !deepValueEqual(pairs.Value(), b.MapIndex(pairs.Key()), visited) {
			return false
		}
	}
	return true
}

// oddsIdentity knows a slice by its header, since slices of many lengths share a start.
func (v Value) oddsIdentity() unsafe.Pointer {
	if v.Kind() == Slice {
		return v.ptr
	}
	return v.pointer()
}
