// Package randomizedresponse asks an awkward question so that any answer can be
// denied. How much does a yes give away?
package randomizedresponse

import "github.com/odds/odds/choice"

// Answer tells the truth on heads, and otherwise tells what a second coin shows.
func Answer(truth bool) bool {
	if choice.Coin(0.5) {
		return truth
	}
	return choice.Coin(0.5)
}

// Ask picks a person, of whom the truth is yes with the given probability.
func Ask(prevalence float64) (truth, answer bool) {
	truth = choice.Coin(prevalence)
	return truth, Answer(truth)
}

// Estimate asks some people, and infers the prevalence from their answers alone.
func Estimate(people int, prevalence float64) float64 {
	yes := 0
	for range people {
		if _, answer := Ask(prevalence); answer {
			yes++
		}
	}
	return 2*float64(yes)/float64(people) - 0.5
}
