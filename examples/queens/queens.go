// Package queens places queens at random, and never takes one back. How often
// does that solve the puzzle?
package queens

import "math/rand/v2"

// Place puts a queen on a random safe square of each row in turn, and reports
// whether it filled all n rows.
func Place(n int) bool {
	var columns []int
	for range n {
		var free []int
		for column := range n {
			if safe(columns, column) {
				free = append(free, column)
			}
		}
		if len(free) == 0 {
			return false
		}
		columns = append(columns, free[rand.IntN(len(free))])
	}
	return true
}

func safe(columns []int, column int) bool {
	for row, other := range columns {
		if rows := len(columns) - row; other == column || other == column-rows || other == column+rows {
			return false
		}
	}
	return true
}
