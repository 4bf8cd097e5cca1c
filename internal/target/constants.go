package target

import (
	"fmt"
	"go/constant"
	"math/big"
	"slices"
	"strings"

	"github.com/odds/odds/label"
	"github.com/odds/odds/program"
)

// Rat returns nil for a constant that is not a number.
func Rat(value constant.Value) *big.Rat {
	switch v := constant.Val(value).(type) {
	case int64:
		return big.NewRat(v, 1)
	case *big.Int:
		return new(big.Rat).SetInt(v)
	case *big.Rat:
		return v
	case *big.Float:
		number, _ := v.Rat(nil)
		return number
	}
	return nil
}

// ConstantText writes a constant exactly, as --const reads it.
func ConstantText(value constant.Value) string {
	if value.Kind() != constant.Float {
		return value.ExactString()
	}
	number := Rat(value)
	if places, exact := number.FloatPrec(); exact {
		return number.FloatString(max(1, places))
	}
	return number.RatString()
}

// ConstantValues gives constants as properties see them.
func ConstantValues(constants []program.Constant) map[string]label.Value {
	values := map[string]label.Value{}
	for _, c := range constants {
		switch c.Value.Kind() {
		case constant.Bool:
			values[c.Name] = label.Value{Kind: label.Bool, Bool: constant.BoolVal(c.Value)}
		case constant.String:
			values[c.Name] = label.Value{Kind: label.String, Text: constant.StringVal(c.Value)}
		case constant.Int:
			values[c.Name] = label.Value{Kind: label.Int, Number: Rat(c.Value)}
		default:
			values[c.Name] = label.Value{Kind: label.Float, Number: Rat(c.Value)}
		}
	}
	return values
}

// ConstantsIdentity writes constants for [Target.Identity].
func ConstantsIdentity(constants []program.Constant) string {
	var texts []string
	for _, c := range constants {
		texts = append(texts, fmt.Sprintf("%s=%s(%s)", c.Name, c.Value.Kind(), c.Value.ExactString()))
	}
	slices.Sort(texts)
	return strings.Join(texts, ",")
}
