package mbt

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/odds/odds/internal/show"
)

// Scalar is the types that a parameter can have.
type Scalar interface {
	~bool | ~string | ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// An ID stands, in a model, for a value that the system invented. Zero is none.
type ID int

var idType = reflect.TypeFor[ID]()

type valueKind uint8

const (
	noValue valueKind = iota
	boolValue
	intValue
	textValue
	idValue
	jsonValue // any other JSON: it can be bound to an ID and sent back, but not read
)

var valueKindNames = [...]string{"nothing", "a boolean", "an integer", "a string", "an ID", "other JSON"}

// A Value is a boolean, an integer, a string or an ID. Values compare with ==.
type Value struct {
	kind   valueKind
	number int64
	text   string
}

func valueOf[T Scalar](x T) Value {
	switch v := reflect.ValueOf(x); {
	case v.Type() == idType:
		return Value{kind: idValue, number: v.Int()}
	case v.CanInt():
		return Value{kind: intValue, number: v.Int()}
	case v.CanUint():
		return Value{kind: intValue, number: int64(v.Uint())}
	case v.Kind() == reflect.String:
		return Value{kind: textValue, text: v.String()}
	case v.Bool():
		return Value{kind: boolValue, number: 1}
	}
	return Value{kind: boolValue}
}

func valuesOf[T Scalar](list []T) []Value {
	values := make([]Value, len(list))
	for i, x := range list {
		values[i] = valueOf(x)
	}
	return values
}

// String writes the value as Go would, and an ID as #1.
func (v Value) String() string {
	switch v.kind {
	case boolValue:
		return strconv.FormatBool(v.number == 1)
	case intValue:
		return strconv.FormatInt(v.number, 10)
	case textValue:
		return strconv.QuoteToGraphic(v.text)
	case idValue:
		return "#" + strconv.FormatInt(v.number, 10)
	case jsonValue:
		return show.Printable(v.text)
	}
	return "null"
}

// MarshalJSON writes an ID as {"$id":1}, and any other value as itself.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case textValue:
		return json.Marshal(v.text)
	case idValue:
		return []byte(`{"$id":` + strconv.FormatInt(v.number, 10) + "}"), nil
	case jsonValue:
		return []byte(v.text), nil
	}
	return []byte(v.String()), nil
}

// UnmarshalJSON reads what MarshalJSON writes. 2.0 is the integer 2.
func (v *Value) UnmarshalJSON(data []byte) error {
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return err
	}
	data = compact.Bytes()
	whole, fraction, _ := bytes.Cut(data, []byte("."))
	id, isID := bytes.CutPrefix(bytes.TrimSuffix(data, []byte("}")), []byte(`{"$id":`))
	if n, err := strconv.ParseInt(string(whole), 10, 64); err == nil && len(bytes.Trim(fraction, "0")) == 0 {
		*v = Value{kind: intValue, number: n}
	} else if n, err := strconv.Atoi(string(id)); err == nil && isID {
		*v = valueOf(ID(n))
	} else if data[0] == 't' || data[0] == 'f' {
		*v = valueOf(data[0] == 't')
	} else if data[0] == '"' {
		*v = Value{kind: textValue}
		return json.Unmarshal(data, &v.text)
	} else {
		*v = Value{kind: jsonValue, text: string(data)}
	}
	return nil
}
