package outcome

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strconv"
)

// Of returns a value of this process. Functions and channels show only whether they are nil.
func Of[T any](value T) Value { return native{reflect.ValueOf(&value).Elem()} }

type native struct{ v reflect.Value }

func (n native) Kind() reflect.Kind { return n.v.Kind() }
func (n native) Type() string       { return n.v.Type().String() }

func (n native) Declared() string {
	if t := n.v.Type(); t.PkgPath() != "" {
		return t.PkgPath() + "." + t.Name()
	}
	return ""
}

func (n native) PrintsItself() bool {
	t := n.v.Type()
	return t.Kind() != reflect.Interface &&
		(t.Implements(reflect.TypeFor[fmt.Formatter]()) || t.Implements(reflect.TypeFor[error]()) || t.Implements(reflect.TypeFor[fmt.Stringer]()))
}

func (n native) Text() string {
	switch v := n.v; {
	case v.Kind() == reflect.String:
		return v.String()
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(v.Bool())
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.Kind() == reflect.Float32:
		return fmt.Sprint(float32(v.Float()))
	case v.CanFloat():
		return fmt.Sprint(v.Float())
	case v.Kind() == reflect.Complex64:
		return fmt.Sprint(complex64(v.Complex()))
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	case v.IsNil():
		return "<nil>"
	}
	return "0x?"
}

func (n native) Quoted() string { return strconv.Quote(n.v.String()) }

func (n native) Reference() (address uint64, length int) {
	if n.v.Kind() == reflect.Slice {
		length = n.v.Len()
	}
	return uint64(n.v.Pointer()), length
}

func (n native) Parts() iter.Seq[Value] {
	var parts []Value
	switch v := n.v; v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			parts = append(parts, native{v.Elem()})
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, native{v.Index(i)})
		}
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, native{v.Field(i)})
		}
	case reflect.Map:
		var entries [][2]reflect.Value
		for key, value := range v.Seq2() {
			entries = append(entries, [2]reflect.Value{key, value})
		}
		slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })
		for _, entry := range entries {
			parts = append(parts, native{entry[0]}, native{entry[1]})
		}
	}
	return slices.Values(parts)
}

func compareKeys(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case IsBasic(a.Kind()):
		return cmp.Compare(native{a}.Text(), native{b}.Text())
	}
	return 0
}
