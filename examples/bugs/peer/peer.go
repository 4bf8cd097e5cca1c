// Package peer has a bug, a bounded retry that gives up on a peer that exists, and its fix.
package peer

import "math/rand/v2"

// LivePeer returns a random peer that is alive, or -1 if there is none. It takes
// three tries a peer to be plenty, but misses a lone survivor up to 1 time in 20.
func LivePeer(alive []bool) int {
	for range 3 * len(alive) {
		if peer := rand.IntN(len(alive)); alive[peer] {
			return peer
		}
	}
	return -1
}

// LivePeerFixed draws once, among the living.
func LivePeerFixed(alive []bool) int {
	var living []int
	for peer, ok := range alive {
		if ok {
			living = append(living, peer)
		}
	}
	if len(living) == 0 {
		return -1
	}
	return living[rand.IntN(len(living))]
}
