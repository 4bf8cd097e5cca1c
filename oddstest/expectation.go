//go:build !odds

package oddstest

import (
	"fmt"
	"reflect"

	"github.com/odds/odds/internal/outcome"
)

func newExpectation[T any](value T, probability number) expectation {
	e := expectation{outcome: fmt.Sprint(value), probability: probability}
	if reflect.TypeFor[T]() == reflect.TypeFor[string]() {
		return e
	}
	e.detail, _ = outcome.Detail(outcome.Of(value)) // one that is too large matches nothing
	if _, names := any(value).(string); !names {
		e.goType = reflect.TypeFor[T]().String()
	}
	return e
}
