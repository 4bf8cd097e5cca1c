// Package pagerank is the random surfer, whose last page is distributed as PageRank.
package pagerank

import "math/rand/v2"

// Web lists the links of four pages. None leads to the last.
var Web = [][]int{{1, 2}, {2}, {0}, {2}}

// Surf starts on a random page, follows a random link with probability damping
// each time, and returns the page where it stops. Every page must have a link.
func Surf(links [][]int, damping float64) int {
	page := rand.IntN(len(links))
	for rand.Float64() < damping {
		page = links[page][rand.IntN(len(links[page]))]
	}
	return page
}
