package gain

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/odds/odds/internal/sliced"
	"github.com/odds/odds/internal/sys/huge"
)

// A search is van der Vorst's BiCGSTAB, for an h that a sweep over pay + Qh = gain does not change.
// Its images are the negatives of his.
type search struct {
	*Solver
	h, shadow           []float64
	residual, direction pair
	// scale makes the sum of a vector stand for the gain, which fixes the constant that h leaves open.
	scale             float64
	rho, directionSum float64
	norm              float64 // of the residual
}

func (s *Solver) newSearch(pay []float64) *search {
	k := &search{Solver: s, h: huge.Make[float64](len(s.stay)), shadow: huge.Make[float64](len(s.stay)), residual: s.newPair(), direction: s.newPair()}
	r := k.residual
	s.inParts(len(s.States), func(_, first, end int) {
		for i := first; i < end; i++ {
			row := s.row[s.States[i]]
			k.shadow[row] = pay[i] * s.stay[row]
		}
	})
	s.sweep(r, sliced.Base{Factor: 1, Vector: s.stay})
	k.scale = 1 / floats.Sum(r.image)
	_, square := s.change(r, sliced.Base{Factor: 1, Vector: k.shadow}, k.shadow)
	k.norm = math.Sqrt(square)
	k.rho, k.directionSum = s.sums(func(first, end int) (rho, sum float64) {
		image, random := r.image[first:end], rand.NewPCG(1, uint64(first))
		copy(r.vector[first:], image)
		copy(k.direction.vector[first:], image)
		for row := first; row < end; row++ {
			k.shadow[row] = float64(int64(random.Uint64())) * 0x1p-64
		}
		return floats.Dot(k.shadow[first:end], image), floats.Sum(image)
	})
	return k
}

// step reports false at a breakdown. Its passes are fused, since memory limits them.
func (k *search) step() bool {
	r, d := k.residual, k.direction
	product, _ := k.change(d, sliced.Base{Factor: -k.scale * k.directionSum, Vector: k.stay}, k.shadow)
	alpha := -k.rho / product
	if !isFinite(alpha) {
		return false
	}
	sum, _ := k.sums(func(first, end int) (sum, _ float64) {
		residual := r.vector[first:end]
		for i, image := range d.image[first:][:len(residual)] {
			residual[i] += alpha * image
			sum += residual[i]
		}
		return sum, 0
	})
	product, square := k.change(r, sliced.Base{Factor: -k.scale * sum, Vector: k.stay}, r.vector)
	omega := -product / square
	if !isFinite(omega) {
		floats.AddScaled(k.h, alpha, d.vector)
		return false
	}
	rho, square := k.sums(func(first, end int) (rho, square float64) {
		h := k.h[first:end]
		direction, residual, image, shadow := d.vector[first:][:len(h)], r.vector[first:][:len(h)], r.image[first:][:len(h)], k.shadow[first:][:len(h)]
		for i := range h {
			h[i] += alpha*direction[i] + omega*residual[i]
			left := residual[i] + omega*image[i]
			residual[i], rho, square = left, rho+shadow[i]*left, square+left*left
		}
		return rho, square
	})
	beta := rho / k.rho * alpha / omega
	k.rho, k.norm = rho, math.Sqrt(square)
	k.directionSum, _ = k.sums(func(first, end int) (sum, _ float64) {
		direction := d.vector[first:end]
		residual, image := r.vector[first:][:len(direction)], d.image[first:][:len(direction)]
		for i := range direction {
			direction[i] = residual[i] + beta*(direction[i]+omega*image[i])
			sum += direction[i]
		}
		return sum, 0
	})
	return true
}

func isFinite(x float64) bool { return math.Abs(x) < math.MaxFloat64 }

// improve moves h until the bounds are narrow or it can do no more. It calls check from time to time,
// and last of all, for how many times too wide the bounds are. It reports false if it is too slow.
func (k *search) improve(ctx context.Context, precision float64, check func() (excess float64)) bool {
	const (
		patience   = 100 // steps in which the residual must halve
		mostSteps  = 2000
		firstCheck = 0.05 // of the first residual, times the precision
		floor      = 1e-12
	)
	first := k.norm
	goal, best, stalled := first*max(firstCheck*precision, floor), first, 0
	for step := 0; step < mostSteps && stalled < patience && ctx.Err() == nil; step++ {
		if !k.step() {
			check()
			return true
		}
		stalled++
		if k.norm < best/2 {
			best, stalled = k.norm, 0
		}
		if k.norm <= goal {
			excess := check()
			if !(excess > 1) || k.norm < first*floor {
				return true
			}
			goal = k.norm / min(max(excess, 2), 10_000)
		}
	}
	return false
}
