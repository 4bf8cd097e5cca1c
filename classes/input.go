package classes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/classes/internal/model"
	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/show"
	"github.com/odds/odds/internal/suggest"
)

// An Input gives each parameter a value. Its methods panic if there is no such
// parameter, or if the value has another type; inside a [Func], that ends the
// run with an error.
type Input struct {
	names  []string
	values []model.Value
}

// A usageError is a mistake in a test, as opposed to a panic of the code under test.
type usageError struct{ error }

// Text returns a parameter's value as the model spells it, without quotes.
func (in Input) Text(name string) string {
	i := slices.Index(in.names, name)
	if i < 0 {
		panic(usageError{fmt.Errorf("the model has no parameter %q%s", name, suggest.Hint(name, in.names))})
	}
	return in.values[i].Text
}

// Int returns a parameter's value as an integer.
func (in Input) Int(name string) int { return convert(in, name, "an int", strconv.Atoi) }

// Bool returns a parameter's value, which is true, false, 1 or 0.
func (in Input) Bool(name string) bool { return convert(in, name, "a bool", strconv.ParseBool) }

// Float returns the float64 nearest to a parameter's value.
func (in Input) Float(name string) float64 {
	return convert(in, name, "a float64", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func convert[V int | bool | float64](in Input, name, kind string, parse func(string) (V, error)) V {
	value, err := parse(in.Text(name))
	if err != nil {
		panic(usageError{fmt.Errorf("%s is %q, which is not %s", name, in.Text(name), kind)})
	}
	return value
}

// String lists the values, as in day=1 member=true.
func (in Input) String() string {
	pairs := make([]string, len(in.names))
	for i, name := range in.names {
		pairs[i] = name + "=" + show.Escape(model.Key(in.values[i:i+1]))
	}
	return strings.Join(pairs, " ")
}

var jsonLiteral = lazyregexp.New(`^(true|false|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$`)

// MarshalJSON writes an object. A value is a string unless it has no quotes in
// the model and is spelled as JSON spells a number or a boolean.
func (in Input) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for i, v := range in.values {
		text := []byte(v.Text)
		if v.Quoted || !jsonLiteral().Match(text) {
			text, _ = json.Marshal(v.Text) // no string fails
		}
		if i > 0 {
			object = append(object, ',')
		}
		object = fmt.Appendf(object, `"%s":%s`, in.names[i], text)
	}
	return append(object, '}'), nil
}

// differences returns the indices of the parameters in which two inputs differ.
func (in Input) differences(other Input) (indices []int) {
	for i, v := range in.values {
		// Quotes count: they make a string of 1 or true, in JSON and in a call.
		if w := other.values[i]; v.Text != w.Text || v.Quoted != w.Quoted {
			indices = append(indices, i)
		}
	}
	return indices
}

// with returns a copy in which the parameters from first on have other values.
func (in Input) with(first int, values ...model.Value) Input {
	in.values = slices.Clone(in.values)
	copy(in.values[first:], values)
	return in
}
