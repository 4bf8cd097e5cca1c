package platform

import "fmt"

func KeysUnlike() string {
	return fmt.Sprint(map[any]int{1: 0, "a": 1}) // refused: keys of different types
}

func ZeroSize() bool {
	a, b := new(struct{}), new(struct{})
	return a == b // refused: size zero
}
