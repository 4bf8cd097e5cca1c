package xml

import (
	"reflect"

	"odds/machine"
)

// oddsInvalid holds the types whose tags are wrong, which tinfoMap leaves out.
var oddsInvalid = map[reflect.Type]bool{}

func getTypeInfo(t reflect.Type) (*typeInfo, error) {
	if _, ok := tinfoMap.Load(t); !ok && !oddsInvalid[t] {
		machine.Precompute(func(t, _ any) {
			if _, err := original_getTypeInfo(t.(reflect.Type)); err != nil {
				oddsInvalid[t.(reflect.Type)] = true
			}
		}, t, nil)
	}
	return original_getTypeInfo(t)
}
