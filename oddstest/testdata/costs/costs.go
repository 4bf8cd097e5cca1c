// Package costs computes the names of its costs.
package costs

import "github.com/odds/odds/choice"

func pay(name string) { choice.Cost(name, 1) }
