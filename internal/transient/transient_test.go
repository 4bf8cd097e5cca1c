package transient

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/odds/odds/internal/num/wide"
	"github.com/odds/odds/internal/sparse"
	"github.com/odds/odds/internal/vector"
	"github.com/odds/odds/label"
)

var chains = flag.Int("chains", 300, "how many random chains to solve")

type edge struct {
	to     int
	weight *big.Rat
}

func chainOf(states int, rates bool, row func(state int) []edge) *sparse.Matrix {
	m := &sparse.Matrix{RowStart: []int{0}, Rates: rates}
	for state := range states {
		for _, e := range row(state) {
			if e.weight.Sign() > 0 {
				m.Target, m.Prob, m.Fractions = append(m.Target, int32(e.to)), append(m.Prob, uint32(len(m.Fractions))), append(m.Fractions, e.weight)
			}
		}
		m.RowStart = append(m.RowStart, len(m.Target))
	}
	return m
}

func setOf(states int, members ...int) *label.Set {
	set := label.NewSet(states)
	for _, state := range members {
		set.Add(state)
	}
	return set
}

var usual = Options{Precision: 1e-6, Workers: 2}

// wantNear allows for the error of the oracle. An answer that underflows has no relative precision.
func wantNear(t *testing.T, name string, got wide.Interval, want, allowed float64) {
	t.Helper()
	if lower, upper := got.Float64(); lower > want+allowed || upper < want-allowed || !got.Within(usual.Precision) && upper > 1e-300 {
		t.Errorf("%s is [%.15g, %.15g], want %.15g", name, lower, upper, want)
	}
}

func solveFor(t *testing.T, p Problem, options Options, state int) wide.Interval {
	t.Helper()
	values, err := Solve(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	return vector.Interval(values, state)
}

// taskOf takes a problem with one term. It returns nil if the value of state 0 is plainly 0, and else what 1 stands for too.
func taskOf(t *testing.T, p Problem) (*task, wide.Interval) {
	t.Helper()
	s := &solver{Problem: p, Options: usual, weights: wide.AppendRats(nil, p.Chain.Fractions), values: make([]wide.Interval, p.Moving.Len())}
	paid := s.terms()[0]
	task := &task{solver: s, summed: paid.summed}
	amounts, _ := task.findLive(t.Context(), paid)
	if len(task.from) == 0 {
		return nil, wide.Interval{}
	}
	task.rates, _ = pairsOf(p.Chain.Fractions)
	scale := task.setScale(amounts, paid.most)
	_, task.amounts, _ = task.scaled(amounts, scale)
	return task, wide.Point(scale)
}

func bySquaring(t *testing.T, task *task) wide.Interval {
	values, _ := task.planSquaring(task.uniformRate(task.states), 0).solve(t.Context())
	return values[0]
}

func byStrides(t *testing.T, task *task) wide.Interval {
	const budget = 1e12
	_, task.meanSteps = task.length().Mul(point(task.uniformRate(task.states))).Float64()
	strides, _ := task.planImplicit(t.Context(), budget)
	values, _ := strides.solve(t.Context(), budget)
	return values[0]
}

// byEachMethod returns the value of state 0, or nil if that is plainly 0.
func byEachMethod(t *testing.T, p Problem) map[string]wide.Interval {
	t.Helper()
	task, scale := taskOf(t, p)
	if task == nil {
		return nil
	}
	forward, _ := task.forward(t.Context(), math.MaxInt32)
	backward, _ := task.backward(t.Context(), math.MaxInt32)
	values := map[string]wide.Interval{"forward": forward[0].Mul(scale), "backward": backward[0].Mul(scale), "squaring": bySquaring(t, task).Mul(scale)}
	if isWithin(task.ceiling.Upper, 1/leastByStrides, forward[0].Lower) {
		values["strides"] = byStrides(t, task).Mul(scale)
	}
	return values
}

// leastByStrides is how far below the greatest value an answer may be, for strides to give it the usual precision.
const leastByStrides = 1e-15

// threeQuestions asks where a run is at the end, whether it has come to the last state, and how long it was in odd states.
func threeQuestions(chain *sparse.Matrix, time *big.Rat) []Problem {
	n := len(chain.RowStart) - 1
	goal := setOf(n, n-1)
	final := Problem{Chain: chain, From: setOf(n, 0), Moving: setOf(n).Not(), Time: time}
	reach, sum := final, final
	final.Final, reach.Payoff, reach.Moving = vector.Indicator(goal), vector.Indicator(goal), goal.Not()
	sum.Reward.Amounts = []*big.Rat{nil, big.NewRat(1, 1)}
	for state := range n {
		sum.Reward.State = append(sum.Reward.State, uint32(state%2))
	}
	return []Problem{final, reach, sum}
}

// exponential returns the first row of exp(time·Q). A last column collects the reward of states. The error
// in that column grows with the norm of time·Q, and can even make it negative.
func exponential(p Problem) (row []float64, norm float64) {
	n := p.Moving.Len()
	q := mat.NewDense(n+1, n+1, nil)
	for state := range p.Moving.All() {
		for k := p.Chain.RowStart[state]; k < p.Chain.RowStart[state+1]; k++ {
			rate, _ := p.Chain.Fractions[k].Float64()
			to := int(p.Chain.Target[k])
			q.Set(state, to, q.At(state, to)+rate)
			q.Set(state, state, q.At(state, state)-rate)
		}
		q.Set(state, n, float64(state%2))
	}
	time, _ := p.Time.Float64()
	q.Scale(time, q)
	var result mat.Dense
	result.Exp(q)
	return result.RawRowView(0), mat.Norm(q, 1)
}

func TestRandomChainsAgreeWithTheMatrixExponential(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 1))
	for trial := range *chains {
		n := 2 + random.IntN(7)
		chain := chainOf(n, true, func(int) (row []edge) {
			for range 1 + random.IntN(3) {
				row = append(row, edge{random.IntN(n), big.NewRat(1+random.Int64N(20), []int64{1, 7, 1000}[random.IntN(3)])})
			}
			return row
		})
		for i, p := range threeQuestions(chain, big.NewRat(1+random.Int64N(300), []int64{1, 100}[random.IntN(2)])) {
			row, norm := exponential(p)
			want, noise := row[n-1], 1e-14
			if p.Reward.State != nil {
				want, noise = row[n], noise+2e-14*norm
			}
			values := byEachMethod(t, p)
			if values == nil && math.Abs(want) > max(1e-12, noise) {
				t.Errorf("trial %d, question %d is 0, want %g", trial, i, want)
			}
			for method, got := range values {
				wantNear(t, fmt.Sprint("trial ", trial, ", question ", i, " by ", method), got, want, 1e-10*math.Abs(want)+noise)
			}
		}
	}
}

func poissonChance(k, mean float64) float64 {
	logFactorial, _ := math.Lgamma(k + 1)
	return math.Exp(k*math.Log(mean) - mean - logFactorial)
}

// manyServers is the queue M/M/∞, cut off far beyond its reach. From empty, its length is Poisson.
func manyServers(arrivals int64) *sparse.Matrix {
	const states = 6000
	return chainOf(states, true, func(length int) []edge {
		return []edge{{min(length+1, states-1), big.NewRat(arrivals, 1)}, {length - 1, big.NewRat(int64(length), 1)}}
	})
}

func TestQueueWithManyServers(t *testing.T) {
	chain := manyServers(30)
	n := len(chain.RowStart) - 1
	for _, c := range []struct{ tenths, length int }{{1, 0}, {1, 60}, {20, 25}, {20, 200}, {100_000, 31}} {
		p := Problem{Chain: chain, From: setOf(n, 0), Moving: setOf(n).Not(), Time: big.NewRat(int64(c.tenths), 10), Final: vector.Indicator(setOf(n, c.length))}
		want := poissonChance(float64(c.length), -30*math.Expm1(-float64(c.tenths)/10))
		wantNear(t, fmt.Sprint(c), solveFor(t, p, usual, 0), want, 1e-11*want)
	}
}

func TestSweepTakesEachStepOnce(t *testing.T) {
	chain := manyServers(30)
	n := len(chain.RowStart) - 1
	steps := func(times ...int64) int64 {
		options := usual
		options.Memo = new(Memo)
		for _, time := range times {
			p := Problem{Chain: chain, From: setOf(n, 0), Moving: setOf(n).Not(), Time: big.NewRat(time, 10), Final: vector.Indicator(setOf(n, 9))}
			want := poissonChance(9, -30*math.Expm1(-float64(time)/10))
			wantNear(t, fmt.Sprint("time ", time), solveFor(t, p, options, 0), want, 1e-11*want)
		}
		return options.Memo.Steps()
	}
	// The checks for stopping fall elsewhere, so a few more steps may be taken.
	if alone, swept := steps(20), steps(1, 2, 3, 5, 8, 20, 13, 4); alone == 0 || swept < alone*9/10 || swept > alone*11/10 {
		t.Errorf("the sweep took %d steps, and its longest time alone takes %d", swept, alone)
	}
}

func TestStiffChainAndEndlessTime(t *testing.T) {
	// Two states swap a billion times in a unit of time, and each is left at rate 1/1000.
	chain := chainOf(3, true, func(state int) []edge {
		return [][]edge{{{1, big.NewRat(1e9, 1)}, {2, big.NewRat(1, 1000)}}, {{0, big.NewRat(1e9, 1)}, {2, big.NewRat(1, 1000)}}, {{2, big.NewRat(1, 1)}}}[state]
	})
	p := Problem{Chain: chain, From: setOf(3, 0), Moving: setOf(3, 0, 1), Time: big.NewRat(1e5, 1), Final: vector.Indicator(setOf(3, 0, 1))}
	wantNear(t, "survival", solveFor(t, p, usual, 0), math.Exp(-100), 1e-13*math.Exp(-100))

	p.Chain = chainOf(3, true, func(state int) []edge { return []edge{{(state + 1) % 3, big.NewRat(int64(state+1), 1)}} })
	p.Moving = setOf(3).Not()
	p.Time, _ = new(big.Rat).SetString("1e40")
	wantNear(t, "the limit", solveFor(t, p, usual, 0), 9.0/11, 1e-15)
}

func TestStepsOfADiscreteChain(t *testing.T) {
	// Successes are counted up to 2,000, so coming to the last state is a tail of the binomial distribution.
	const n, steps = 2001, 43_200
	chain := chainOf(n, false, func(state int) []edge {
		return []edge{{min(state+1, n-1), big.NewRat(1, 25)}, {state, big.NewRat(24, 25)}}
	})
	want := 0.0
	for k := n - 1; k < 3000; k++ {
		want += distuv.Binomial{N: steps, P: 0.04}.Prob(float64(k))
	}
	goal := setOf(n, n-1)
	for _, from := range []*label.Set{setOf(n, 0), setOf(n, 0, 1)} {
		p := Problem{Chain: chain, From: from, Moving: goal.Not(), Steps: steps, Payoff: vector.Indicator(goal)}
		wantNear(t, "the tail", solveFor(t, p, usual, 0), want, 1e-9*want)
	}
}

// Two such queues are independent. Paths merge so much that the likeliest ones are a poor guide.
func TestTwoQueuesOverManySteps(t *testing.T) {
	const side, arrivals, time = 110, 16, 200
	chain := chainOf(side*side, true, func(state int) (row []edge) {
		for _, stride := range []int{1, side} {
			length := state / stride % side
			row = append(row, edge{state - stride, big.NewRat(int64(length), 20)})
			if length < side-1 {
				row = append(row, edge{state + stride, big.NewRat(arrivals, 20)})
			}
		}
		return row
	})
	const n = side * side
	p := Problem{Chain: chain, From: setOf(n, 0), Moving: setOf(n).Not(), Time: big.NewRat(time, 1), Final: vector.Indicator(setOf(n, 12*side+25))}
	mean := -arrivals * math.Expm1(-time/20.0)
	want := poissonChance(12, mean) * poissonChance(25, mean)
	wantNear(t, "both lengths", solveFor(t, p, usual, 0), want, 1e-11*want)
}
