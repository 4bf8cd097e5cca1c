package race

import (
	"math/rand/v2"
	"slices"
	"testing"
)

type wholeHeap struct{}

func (wholeHeap) Name(object uint32) (name, dropped uint32, live bool) { return object, 0, true }
func (wholeHeap) Reaches(int, uint32) bool                             { return true }

// The oracle keeps every access, with a vector clock.
func TestDetectorAgreesWithVectorClocks(t *testing.T) {
	const count = 3
	type clock [count]int
	join := func(into *clock, from clock) {
		for i := range into {
			into[i] = max(into[i], from[i])
		}
	}
	type past struct {
		Access
		by, time int
	}
	longest := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		var d Detector
		var carried [2]clock
		var history []past
		goroutines, clocks := []*Goroutine{{}, {}, {}}, [count]clock{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
		for step, raced := 0, false; !raced; step++ {
			g, c := random.IntN(count), random.IntN(len(carried))
			switch carrier := (Carrier{At: 4<<32 | Address(c)}); random.IntN(8) {
			case 0, 1, 2:
				d.Release(goroutines[g], carrier)
				join(&carried[c], clocks[g])
				clocks[g][g]++
			case 3, 4, 5:
				d.Acquire(goroutines[g], carrier)
				join(&clocks[g], carried[c])
			case 6:
				saved := d.Append(nil, goroutines, wholeHeap{})
				if rest := d.Read(saved, goroutines, func(name uint32) uint32 { return name }); len(rest) > 0 {
					t.Fatalf("seed %d: %d bytes are left", seed, len(rest))
				}
			default:
				a := Access{At: 2<<32 | Address(blockSize-8+random.IntN(16)), Size: 1 + random.IntN(4), Write: random.IntN(3) == 0, Atomic: random.IntN(3) == 0, Pos: 1}
				want := slices.ContainsFunc(history, func(old past) bool {
					return old.overlaps(a.At, a.Size) && (old.Write || a.Write) && (!old.Atomic || !a.Atomic) && old.time > clocks[g][old.by]
				})
				_, raced = d.Check(goroutines[g], a)
				if raced != want {
					t.Fatalf("seed %d, step %d: race is %v, want %v", seed, step, raced, want)
				}
				d.Record(goroutines[g], a)
				history, longest = append(history, past{a, g, clocks[g][g]}), max(longest, len(history))
			}
		}
	}
	if longest < 20 {
		t.Errorf("the longest run had only %d accesses", longest)
	}
}
