//go:build goexperiment.jsonv2

package json

import (
	"reflect"

	"odds/machine"
)

func lookupArshaler(t reflect.Type) *arshaler {
	if known, ok := lookupArshalerCache.Load(t); ok {
		return known.(*arshaler)
	}
	machine.Precompute(func(t, _ any) { original_lookupArshaler(t.(reflect.Type)) }, t, nil)
	return original_lookupArshaler(t)
}
