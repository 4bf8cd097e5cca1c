package dice

import "fmt"

func noisy() int {
	n := fair()
	fmt.Println("rolled", n)
	return n
}
