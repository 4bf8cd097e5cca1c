package reflect

import (
	"strconv"
	"unicode"

	"odds/machine"
)

// The machine has one descriptor for each type, so nothing here needs a cache.

func oddsSliceOf(elem *rtype) *rtype
func oddsArrayOf(elem *rtype, length int) *rtype
func oddsMapOf(key, elem *rtype) *rtype
func oddsChanOf(elem *rtype, dir ChanDir) *rtype
func oddsFuncOf(in, out []*rtype, variadic bool) *rtype
func oddsStructOf(types []*rtype, names, tags []string, embedded []bool, pkgPath string) *rtype

func oddsDescriptor(t Type) *rtype { return toRType(t.common()) }

func SliceOf(t Type) Type { return oddsSliceOf(oddsDescriptor(t)) }

func ArrayOf(length int, elem Type) Type {
	switch size := elem.Size(); {
	case length < 0:
		panic("reflect: negative length passed to ArrayOf")
	case size > 0 && uintptr(length) > ^uintptr(0)/size:
		panic("reflect.ArrayOf: array size would exceed virtual address space")
	case size*uintptr(length) >= 1<<48:
		machine.RefuseCall("makes a type that is larger than any memory")
	}
	return oddsArrayOf(oddsDescriptor(elem), length)
}

func MapOf(key, elem Type) Type {
	if !key.Comparable() {
		panic("reflect.MapOf: invalid key type " + key.String())
	}
	return oddsMapOf(oddsDescriptor(key), oddsDescriptor(elem))
}

func ChanOf(dir ChanDir, t Type) Type {
	switch {
	case t.Size() >= 1<<16:
		panic("reflect.ChanOf: element size too large")
	case dir < RecvDir || dir > BothDir:
		panic("reflect.ChanOf: invalid dir")
	}
	return oddsChanOf(oddsDescriptor(t), dir)
}

func FuncOf(in, out []Type, variadic bool) Type {
	switch {
	case variadic && (len(in) == 0 || in[len(in)-1].Kind() != Slice):
		panic("reflect.FuncOf: last arg of variadic func must be slice")
	case len(in)+len(out) > 128:
		panic("reflect.FuncOf: too many arguments")
	}
	var all []*rtype
	for _, t := range append(in[:len(in):len(in)], out...) {
		all = append(all, oddsDescriptor(t))
	}
	return oddsFuncOf(all[:len(in)], all[len(in):], variadic)
}

func StructOf(fields []StructField) Type {
	var (
		types       []*rtype
		names, tags []string
		embedded    []bool
		path        string
	)
	taken := map[string]bool{}
	for i, field := range fields {
		oddsCheckField(i, field)
		switch {
		case path == "":
			path = field.PkgPath
		case field.PkgPath != "" && field.PkgPath != path:
			panic(oddsMixedPaths + path + " and " + field.PkgPath)
		}
		if taken[field.Name] {
			panic("reflect.StructOf: duplicate field " + field.Name)
		}
		taken[field.Name] = field.Name != "_"
		types, embedded = append(types, oddsDescriptor(field.Type)), append(embedded, field.Anonymous)
		names, tags = append(names, field.Name), append(tags, string(field.Tag))
	}
	return oddsStructOf(types, names, tags, embedded, path)
}

func oddsCheckField(i int, field StructField) {
	const prefix = "reflect.StructOf: field "
	switch name, t := field.Name, field.Type; {
	case name == "":
		panic(prefix + strconv.Itoa(i) + " has no name")
	case !isValidFieldName(name):
		panic(prefix + strconv.Itoa(i) + " has invalid name")
	case t == nil:
		panic(prefix + strconv.Itoa(i) + " has no type")
	case field.Anonymous && field.PkgPath != "":
		panic(prefix + `"` + name + `" is anonymous but has PkgPath set`)
	case field.PkgPath == "" && (name[0] == '_' || 'a' <= name[0] && name[0] <= 'z'):
		panic(prefix + `"` + name + `" is unexported but missing PkgPath`)
	case field.IsExported() != unicode.IsUpper([]rune(name)[0]):
		machine.RefuseCall("makes a field whose name and PkgPath disagree on whether it is exported")
	case !field.Anonymous:
	case t.Kind() == Pointer && (t.Elem().Kind() == Pointer || t.Elem().Kind() == Interface):
		panic("reflect.StructOf: illegal embedded field type " + t.String())
	case t.NumMethod() > 0 || PointerTo(t).NumMethod() > 0:
		machine.RefuseCall("embeds a type with methods, which Go supports only in part")
	}
}
