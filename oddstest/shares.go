//go:build !odds

package oddstest

import (
	"fmt"
	"reflect"

	"github.com/odds/odds/internal/outcome"
)

func newShare[T any](value T, probability number) share {
	s := share{outcome: fmt.Sprint(value), probability: probability}
	if reflect.TypeFor[T]() == reflect.TypeFor[string]() {
		return s
	}
	s.detail, _ = outcome.Detail(outcome.Of(value)) // one that is too large matches nothing
	if _, names := any(value).(string); !names {
		s.goType = reflect.TypeFor[T]().String()
	}
	return s
}
