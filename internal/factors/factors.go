// Package factors makes the model of a covering array whose parameters and values are only numbers.
package factors

import (
	"strconv"

	"github.com/odds/odds/covering"
)

// Model returns a model with a parameter of each size.
func Model(sizes []int) *covering.Model {
	model := new(covering.Model)
	for i, size := range sizes {
		parameter := covering.Parameter{Name: strconv.Itoa(i)}
		for value := range size {
			parameter.Values = append(parameter.Values, strconv.Itoa(value))
		}
		model.Parameters = append(model.Parameters, parameter)
	}
	return model
}
