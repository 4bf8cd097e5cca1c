// Package reservoir has a bug, a reservoir that always replaces, and its fix.
package reservoir

import "math/rand/v2"

// Sample is meant to keep k of the requests 1..n, each as likely as any other. It
// stores every new one, so the early ones all but vanish.
func Sample(n, k int) []int {
	var kept []int
	for request := 1; request <= n; request++ {
		if len(kept) < k {
			kept = append(kept, request)
		} else {
			kept[rand.IntN(k)] = request
		}
	}
	return kept
}

// SampleFixed draws among all the requests so far, and stores the new one only
// if the draw falls in the reservoir.
func SampleFixed(n, k int) []int {
	var kept []int
	for request := 1; request <= n; request++ {
		if len(kept) < k {
			kept = append(kept, request)
		} else if i := rand.IntN(request); i < k {
			kept[i] = request
		}
	}
	return kept
}
