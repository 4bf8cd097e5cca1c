package jsonvalue

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"
)

const maxDepth = 1000

// ErrBanned is the error for a value of a banned type.
var ErrBanned = errors.New("cannot be part of another value")

// Marshal is [json.Marshal] and then [Canonical], except that a nil slice or map is an empty one,
// and an error is its message. It refuses what JSON would drop or change in silence, since
// different values would then be equal. It also refuses values of the banned types.
func Marshal(value any, banned ...reflect.Type) (string, error) {
	copied, err := copier{banned}.copy(reflect.ValueOf(&value).Elem(), 0)
	if err != nil {
		return "", err
	}
	data, err := json.Marshal(copied.Interface())
	if err != nil {
		return "", err
	}
	return Canonical(data)
}

type copier struct{ banned []reflect.Type }

// A message stands for an error.
type message string

func (m message) Error() string { return string(m) }

func writesItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[json.Marshaler]()) || t.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

// copy returns a value of the same type, as Marshal is to write it.
func (c copier) copy(v reflect.Value, depth int) (_ reflect.Value, err error) {
	t, kind := v.Type(), v.Kind()
	copied := reflect.New(t).Elem()
	switch {
	case depth > maxDepth:
		return v, errors.New("it points to itself, or is nested too deeply")
	case slices.Contains(c.banned, t):
		return v, fmt.Errorf("an %s %w", t, ErrBanned)
	case (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil(), writesItself(t):
		return v, nil
	case kind == reflect.String && !utf8.ValidString(v.String()):
		return v, fmt.Errorf("JSON cannot hold %q, which is not UTF-8; use a []byte", v.String())
	case kind == reflect.Interface:
		if cause, ok := v.Interface().(error); ok && reflect.TypeFor[message]().Implements(t) && !writesItself(v.Elem().Type()) {
			copied.Set(reflect.ValueOf(message(cause.Error())))
			break
		}
		err = c.set(copied, v.Elem(), depth)
	case kind == reflect.Pointer:
		copied.Set(reflect.New(t.Elem()))
		err = c.set(copied.Elem(), v.Elem(), depth)
	case kind == reflect.Struct:
		err = c.setFields(copied, v, depth)
	case kind == reflect.Map:
		err = c.setEntries(copied, v, depth)
	case kind == reflect.Slice, kind == reflect.Array:
		if kind == reflect.Slice {
			copied.Set(reflect.MakeSlice(t, v.Len(), v.Len()))
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			err = c.set(copied.Index(i), v.Index(i), depth)
		}
	default:
		return v, nil
	}
	return copied, err
}

func (c copier) set(to, from reflect.Value, depth int) error {
	copied, err := c.copy(from, depth+1)
	if err == nil {
		to.Set(copied)
	}
	return err
}

func (c copier) setFields(to, from reflect.Value, depth int) error {
	for field, value := range from.Fields() {
		var err error
		switch {
		case field.Name == "_", field.Tag.Get("json") == "-":
		case field.IsExported():
			err = c.set(to.FieldByIndex(field.Index), value, depth)
		case field.Anonymous && value.Kind() == reflect.Struct: // JSON has its exported fields
			err = c.setFields(to.FieldByIndex(field.Index), value, depth)
		default:
			err = fmt.Errorf("JSON would leave out the field %s of %s, which is not exported", field.Name, from.Type())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c copier) setEntries(to, from reflect.Value, depth int) error {
	to.Set(reflect.MakeMap(from.Type()))
	for key, value := range from.Seq2() {
		if _, err := c.copy(key, depth+1); err != nil {
			return err
		}
		copied, err := c.copy(value, depth+1)
		if err != nil {
			return err
		}
		to.SetMapIndex(key, copied)
	}
	return nil
}
