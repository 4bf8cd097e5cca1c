package machine

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/odds/odds/internal/golang/code"
)

// The routines here let the models of fmt, log and log/slog skip the work of
// printing what nobody will read.
func init() {
	define(map[string]routine{
		"machine.Drops": func(c call) { c.giveBool(c.image.options.Stdout == nil && c.isUnread(c.iface(0))) },
		"machine.CallsUserMethods": func(c call) {
			s := survey{Machine: c.Machine, left: surveyLimit}
			c.giveBool(s.finds(c.Args[0].Type, c.arg(0)))
		},
	})
}

func isDeclared(t types.Type, path, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && pathOf(named.Obj().Pkg()) == path
}

// isUnread reports whether a writer is io.Discard, or standard output or error.
func (m *Machine) isUnread(writer iface) bool {
	if writer.descriptor == 0 || writer.data == 0 {
		return false
	}
	t := m.dynamicType(writer.descriptor)
	if t.Kind != reflect.Pointer || !isDeclared(t.Elem().Go, "os", "File") {
		return isDeclared(t.Go, "io", "discard")
	}
	file := m.loadPointer(writer.data)
	if !file.static() {
		return false
	}
	variable := m.image.static(file.id()).global
	return variable != nil && (variable.Name() == "oddsOutput" || variable.Name() == "oddsErrors")
}

// printingMethods are those that fmt, slog and the encoders behind slog call.
var printingMethods = []string{"Format", "Error", "String", "GoString", "LogValue", "MarshalJSON", "MarshalText", "AppendText", "IsZero"}

// A reach says whether printing a value of some type can run the user's code.
type reach uint8

const (
	reachUnknown reach = iota
	reachesNothing
	reachesByValue // through what the value refers to
	reachesUser
)

// reachesItself reports whether values of type t have a method of the user's
// that printing calls, or hide what they hold from a survey.
func (im *Image) reachesItself(t *code.Type) bool {
	if isDeclared(t.Go, "reflect", "Value") || isDeclared(t.Go, "log/slog", "groupptr") {
		return true
	}
	addressable := t.Go
	if t.Kind != reflect.Pointer {
		addressable = types.NewPointer(t.Go)
	}
	methods := im.source.SSA.MethodSets.MethodSet(addressable)
	return slices.ContainsFunc(printingMethods, func(name string) bool {
		method := methods.Lookup(nil, name)
		return method != nil && (t.Kind == reflect.Func || method.Obj().Pkg() != nil && !im.source.Standard(method.Obj().Pkg()))
	})
}

func (im *Image) reachOf(t *code.Type) reach {
	info := im.info(t)
	if info.reach != reachUnknown {
		return info.reach
	}
	im.grow()
	switch {
	case im.reachesItself(t):
		info.reach = reachesUser
	case im.mayReach(t, map[*code.Type]bool{}):
		info.reach = reachesByValue
	default:
		info.reach = reachesNothing
	}
	return info.reach
}

func (im *Image) mayReach(t *code.Type, seen map[*code.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	if t.Kind == reflect.Interface || im.reachesItself(t) {
		return true
	}
	switch t.Kind {
	case reflect.Map:
		return im.mayReach(t.Key(), seen) || im.mayReach(t.Elem(), seen)
	case reflect.Array, reflect.Slice, reflect.Pointer:
		return im.mayReach(t.Elem(), seen)
	}
	return slices.ContainsFunc(t.Fields, func(field code.Field) bool { return im.mayReach(field.Type, seen) })
}

// A survey looks through all that a value refers to, and splits nothing. When
// it runs out of steps, as on a cycle, it answers that the user's code may run.
type survey struct {
	*Machine
	left int
}

const surveyLimit = 4096

func (s *survey) finds(t *code.Type, v view) bool {
	reach := s.image.reachOf(t)
	s.left--
	if reach != reachesByValue || s.left < 0 {
		return reach != reachesNothing
	}
	if t.Kind == reflect.Array || t.Kind == reflect.Struct {
		return !members(t, func(member *code.Type, at int) bool { return !s.finds(member, v.part(at, member.Size)) })
	}
	p := pointerIn(v.bytes)
	switch {
	case p == 0:
		return false
	case t.Kind == reflect.Interface:
		info, held := s.held(v)
		return s.finds(info.Type, held)
	case t.Kind == reflect.Pointer:
		return s.findsAmong(t.Elem(), p, 1)
	case t.Kind == reflect.Slice:
		return s.findsAmong(t.Elem(), p, sliceIn(s.concrete(v)).len)
	}
	tb := s.table(t, p)
	for i := range tb.used {
		if entry := tb.at(i); *tb.flag(entry) != 0 && (s.finds(t.Key(), tb.key(entry)) || s.finds(t.Elem(), tb.value(entry))) {
			return true
		}
	}
	return false
}

func (s *survey) findsAmong(t *code.Type, start pointer, count int) bool {
	for i := range count {
		if s.finds(t, s.read(start.add(i*t.Size), t.Size)) {
			return true
		}
	}
	return false
}
