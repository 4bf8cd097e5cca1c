package event

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/mbt/internal/codec"
	"github.com/odds/odds/mbt/internal/jsonvalue"
)

// An ID stands, in a model, for a value that the system invented. Zero is none.
type ID int

// IDType is the type of an ID.
var IDType = reflect.TypeFor[ID]()

// A ValueKind is one of the types that a Value may have.
type ValueKind uint8

// The kinds of value. The zero Value has none.
const (
	NoValue ValueKind = iota
	BoolValue
	IntValue
	TextValue
	IDValue
	JSONValue // any other JSON
	openValue // it stands for all that a parameter of Where may take
)

var valueKindNames = [...]string{"nothing", "a boolean", "an integer", "a string", "an ID", "a structured value", "known only to Do and Require"}

// A Value is a boolean, an integer, a string, an ID or a structured value. Values compare with ==.
//
// A structured value is any other that [json.Marshal] can write in full, such as a float, a slice,
// a map, or a struct whose fields are exported. Two are equal if their JSON is, in any order of
// keys. A nil slice or map is an empty one, and an error is its message.
type Value struct {
	kind   ValueKind
	number int64
	text   string
}

// Null is JSON's.
var Null = Value{kind: JSONValue, text: "null"}

// Open stands for all that a parameter of Where may take.
var Open = Value{kind: openValue}

// A Value has no methods for what follows, since the users of package mbt would see them.

// KindOf returns the kind of a value.
func KindOf(v Value) ValueKind { return v.kind }

// IDOf returns the number of an ID, and reports whether v is one.
func IDOf(v Value) (int, bool) { return int(v.number), v.kind == IDValue }

// TextOf returns a string, or the JSON of a structured value. For any other value it returns "".
func TextOf(v Value) string { return v.text }

// Structured takes any JSON for a structured value, which then equals no scalar.
func Structured(text string) Value { return Value{kind: JSONValue, text: text} }

// AppendValue adds bytes that are equal for equal values.
func AppendValue(data []byte, v Value) []byte {
	return codec.AppendText(binary.AppendVarint(append(data, byte(v.kind)), v.number), v.text)
}

// CutValue reads the value that AppendValue put at the start of data.
func CutValue(data []byte) (v Value, rest []byte) {
	number, width := binary.Varint(data[1:])
	text, rest := codec.CutText(data[1+width:])
	return Value{kind: ValueKind(data[0]), number: number, text: text}, rest
}

// IsScalar reports whether the types of a kind have values that are not structured.
func IsScalar(kind reflect.Kind) bool {
	return reflect.Bool <= kind && kind <= reflect.Uint32 && kind != reflect.Uint || kind == reflect.String
}

// NewValue returns a Go value as a Value, if it can be one.
func NewValue(x any) (value Value, err error) {
	switch v := reflect.ValueOf(x); {
	case !IsScalar(v.Kind()):
	case v.Type() == IDType:
		return Value{kind: IDValue, number: v.Int()}, nil
	case v.CanInt():
		return Value{kind: IntValue, number: v.Int()}, nil
	case v.CanUint():
		return Value{kind: IntValue, number: int64(v.Uint())}, nil
	case v.Kind() == reflect.String:
		return Value{kind: TextValue, text: v.String()}, nil
	case v.Bool():
		return Value{kind: BoolValue, number: 1}, nil
	default:
		return Value{kind: BoolValue}, nil
	}
	text, err := jsonvalue.Marshal(x, IDType)
	if err == nil {
		err = value.UnmarshalJSON([]byte(text))
	}
	if value.kind == IDValue {
		err = errors.New(`the key "$id" is kept for an ID`)
	}
	if err != nil {
		err = fmt.Errorf("a value of the type %T cannot be used: %w", x, err)
	}
	if errors.Is(err, jsonvalue.ErrBanned) { // users know an ID by its alias
		err = errors.New(strings.ReplaceAll(err.Error(), IDType.String(), "mbt.ID"))
	}
	return value, err
}

// ValueOf is NewValue that panics.
func ValueOf(x any) Value {
	value, err := NewValue(x)
	if err != nil {
		panic(err)
	}
	return value
}

// Canonical respells a structured value that came from outside, so that it equals the model's.
func Canonical(v Value) Value {
	if v.kind != JSONValue {
		return v
	}
	if text, err := jsonvalue.Canonical([]byte(v.text)); err == nil {
		_ = v.UnmarshalJSON([]byte(text))
	}
	return v
}

// decode is [json.Unmarshal], except that null is no number, string, boolean or struct.
func (v Value) decode(into any) error {
	switch into := into.(type) {
	case *ID:
		if v.kind == IDValue {
			*into = ID(v.number)
			return nil
		}
	case *string:
		if v.kind == TextValue { // it need not be UTF-8
			*into = v.text
			return nil
		}
	}
	data, err := v.MarshalJSON()
	switch target := reflect.Indirect(reflect.ValueOf(into)).Kind(); {
	case err != nil:
		return err
	case v.kind == openValue:
		return errors.New("it is " + valueKindNames[openValue])
	case string(data) == "null" && !slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface}, target):
		return errors.New("it is null")
	}
	return json.Unmarshal(data, into)
}

// String writes the value as Go would, and an ID as #1.
func (v Value) String() string {
	switch v.kind {
	case BoolValue:
		return strconv.FormatBool(v.number == 1)
	case IntValue:
		return strconv.FormatInt(v.number, 10)
	case TextValue:
		return strconv.QuoteToGraphic(v.text)
	case IDValue:
		return "#" + strconv.FormatInt(v.number, 10)
	case JSONValue:
		return show.Printable(v.text)
	case openValue:
		return "?"
	}
	return "null"
}

// MarshalJSON writes an ID as {"$id":1}, and any other value as itself.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case TextValue:
		return json.Marshal(v.text)
	case IDValue:
		return []byte(`{"$id":` + strconv.FormatInt(v.number, 10) + "}"), nil
	case JSONValue:
		return []byte(v.text), nil
	case openValue:
		return []byte(`"?"`), nil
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
		*v = Value{kind: IntValue, number: n}
	} else if n, err := strconv.Atoi(string(id)); err == nil && isID {
		*v = ValueOf(ID(n))
	} else if data[0] == 't' || data[0] == 'f' {
		*v = ValueOf(data[0] == 't')
	} else if data[0] == '"' {
		*v = Value{kind: TextValue}
		return json.Unmarshal(data, &v.text)
	} else {
		*v = Value{kind: JSONValue, text: string(data)}
	}
	return nil
}
