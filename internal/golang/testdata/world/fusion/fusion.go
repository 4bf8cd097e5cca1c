// Package fusion has sums that gc may compute with one rounding.
package fusion

import "fmt"

var (
	x, y, z, one float64 = 0.1, 10, -1, 1
	a, b, c      float32 = 0.1, 10, -1
)

func Sums() string {
	product := x * y
	return fmt.Sprint(x*y+z, z+x*y, product+z, float64(x*y)+z, x*y-one, x*y+z*one, z*one+x*y, a*b+c)
}
