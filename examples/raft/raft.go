// Package raft is one election of the Raft protocol, after the leader has failed.
// How often do the random timeouts still split the vote?
package raft

import (
	"math/rand/v2"
	"slices"
)

// SplitVote reports whether no candidate gets a majority of the cluster. Each
// follower's timeout is from ticks to twice that. Those that time out first stand
// together, as a request takes under a tick; the rest vote for the first they hear.
func SplitVote(cluster, ticks int) bool {
	timeouts := make([]int, cluster-1)
	for i := range timeouts {
		timeouts[i] = ticks + rand.IntN(ticks)
	}
	first := slices.Min(timeouts)
	var votes []int
	for _, timeout := range timeouts {
		if timeout == first {
			votes = append(votes, 1)
		}
	}
	for range len(timeouts) - len(votes) {
		votes[rand.IntN(len(votes))]++
	}
	return slices.Max(votes) <= cluster/2
}
