package certify

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

const (
	maxRounds      = 80
	patience       = 6 // rounds without progress before giving up
	sweepsPerRound = 4
	stepsPerRound  = 300
	roundReduction = 1e-8
	floorReduction = 1e-6
)

// approximate seeks v ≥ 0 whose residual in v = b + vP is, at every state,
// within ofSolution·v + ofMass·b. It returns its best attempt, and promises nothing.
//
// Each round corrects v by BiCGSTAB, measuring errors relative to v so that tiny
// entries converge too. Sweeps may leave an entry far too small to serve as a
// measure, so the measure has a floor, which sinks round by round.
func (j *jumps) approximate(ctx context.Context, b []float64, ofSolution, ofMass float64) []float64 {
	n := len(b)
	v, best, residual := make([]float64, n), make([]float64, n), make([]float64, n)
	solver := newCorrector(j, n)
	leastExcess, stalled, floor := math.Inf(1), 0, floats.Max(b)
	for round := 0; round < maxRounds && stalled < patience && ctx.Err() == nil; round++ {
		for range sweepsPerRound {
			j.sweep(v, b)
		}
		floor = max(floor*floorReduction, negligible)
		excess, excessAboveFloor := 0.0, 0.0
		for state := range v {
			residual[state] = j.step(state, b[state], v) - v[state]
			allowed := ofSolution*(v[state]+negligible) + ofMass*b[state]
			excess = max(excess, math.Abs(residual[state])/allowed)
			excessAboveFloor = max(excessAboveFloor, math.Abs(residual[state])/(allowed+unit*floor))
		}
		stalled++
		if excess < leastExcess/2 || excessAboveFloor < excess/2 {
			stalled = 0
		}
		if excess < leastExcess {
			leastExcess = excess
			copy(best, v)
		}
		if !(excess > 1) {
			break
		}
		for state, change := range solver.correction(ctx, v, residual, floor, max(roundReduction, 0.01/excess)) {
			if next := v[state] + change; next < maxArrivals { // not NaN
				v[state] = max(0, next)
			}
		}
	}
	return best
}

// corrector is van der Vorst's BiCGSTAB, preconditioned by a Gauss-Seidel sweep.
type corrector struct {
	jumps                                 *jumps
	weight, shadow                        []float64
	x, r, direction, imageOfDir, imageOfR []float64
	random                                *rand.Rand
}

func newCorrector(j *jumps, n int) *corrector {
	c := &corrector{jumps: j, random: rand.New(rand.NewPCG(1, 2))}
	for _, vector := range []*[]float64{&c.weight, &c.shadow, &c.x, &c.r, &c.direction, &c.imageOfDir, &c.imageOfR} {
		*vector = make([]float64, n)
	}
	return c
}

// correction approximately solves x = residual + xP, until what is left has
// shrunk by the given factor. The result is valid until the next call.
func (c *corrector) correction(ctx context.Context, v, residual []float64, floor, reduction float64) []float64 {
	clear(c.x)
	clear(c.r)
	c.jumps.sweep(c.r, residual)
	copy(c.direction, c.r)
	for state := range v {
		size := v[state] + math.Abs(c.r[state]) + floor
		c.weight[state], c.shadow[state] = 1/size, size*c.random.Float64()
	}
	goal := reduction * reduction * c.dot(c.r, c.r)
	rho := c.dot(c.shadow, c.r)
	for step := 0; step < stepsPerRound && ctx.Err() == nil; step++ {
		c.apply(c.imageOfDir, c.direction)
		alpha := rho / c.dot(c.shadow, c.imageOfDir)
		if !c.advance(alpha, c.direction, c.imageOfDir, goal) {
			break
		}
		c.apply(c.imageOfR, c.r)
		omega := c.dot(c.imageOfR, c.r) / c.dot(c.imageOfR, c.imageOfR)
		if !c.advance(omega, c.r, c.imageOfR, goal) {
			break
		}
		previous := rho
		rho = c.dot(c.shadow, c.r)
		floats.AddScaled(c.direction, -omega, c.imageOfDir)
		floats.AddScaledTo(c.direction, c.r, rho/previous*alpha/omega, c.direction)
	}
	return c.x
}

// advance moves x along a direction, and reports whether to go on.
func (c *corrector) advance(length float64, direction, image []float64, goal float64) bool {
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return false
	}
	floats.AddScaled(c.x, length, direction)
	floats.AddScaled(c.r, -length, image)
	return c.dot(c.r, c.r) > goal
}

// apply sets image to x less a sweep of x.
func (c *corrector) apply(image, x []float64) {
	copy(image, x)
	c.jumps.sweep(image, nil)
	floats.SubTo(image, x, image)
}

func (c *corrector) dot(x, y []float64) float64 {
	sum := 0.0
	for i, w := range c.weight {
		sum += (x[i] * w) * (y[i] * w)
	}
	return sum
}
