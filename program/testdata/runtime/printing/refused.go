package printing

import "fmt"

func KeysUnlike() string {
	return fmt.Sprint(map[any]int{1: 0, "a": 1}) // refused: keys of different types
}
