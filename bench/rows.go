package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A row is one problem, the commands that are timed on it, and its targets.
type row struct {
	name, problem string
	// entrants are ours, and then those against it. The quickest of those counts
	// for speed, and the last for memory.
	entrants []entrant
	speed    float64 // how many times as fast ours must be
	perState bool    // speed compares the time for each state
	share    float64 // the most of the other's memory that ours may take, or 0
	// leastStates and mostMegabytes are limits on ours alone, or 0.
	leastStates   int
	mostMegabytes float64
}

const (
	nandFile     = "dtmc/nand/nand.prism"
	nandProperty = "P=? [ F s=4 & z/N<0.1 ]"
	isTrue       = "P=? [ F result=true ]"
	// hugeStages is the K that gives nand, with N=60, over a billion states.
	hugeStages = 215
)

// meanTargets are the speeds that are wanted in the geometric mean, by the prefix of the rows.
var meanTargets = []struct {
	prefix, problems string
	speed            float64
}{{"mdp-", "decision processes", 15}, {"ctmc-", "continuous-time chains", 5}}

// size picks by the option small.
func size[T any](b *bench, large, small T) T {
	if b.small {
		return small
	}
	return large
}

func (b *bench) rows() []row {
	rows := slices.Concat(b.jpfRows(), b.suiteRows(), b.decisionRows(), b.continuousRows(), b.queueRows(), b.gridRows(), b.goroutineRows(), b.workerRows(), b.readmeRows())
	if b.huge {
		rows = append(rows, b.hugeRow(), b.forgettingRow())
	}
	return rows
}

// A call is a Go program, and what theory says of its chain.
type call struct {
	pkg, text   string
	states      int // 0 if there is no formula
	outcome     string
	probability float64
}

func (c call) arguments() []string { return []string{"./examples/" + c.pkg, c.text} }

func (c call) String() string { return "`" + c.pkg + "." + c.text + "`" }

func (b *bench) jpfRows() []row {
	n, side, length, odd := size(b, 9, 3), size(b, 500, 10), size(b, 13, 7), size(b, 104653, 2047)
	inner, border := (side-1)*(side-1), 4*(side-1)
	against := func(name string, c call, t twin) row {
		return row{name: name, problem: c.String() + ", exported", entrants: []entrant{b.export(c), b.pathFinder(t)}, speed: 30, share: 0.1}
	}
	return []row{ // Java PathFinder has one more state and transition, before main
		against("jpf-shuffle", fisherYates(n), twin{"FisherYates", []int{n}, 1 + shuffleStates(n), shuffleStates(n) + factorial(n)}),
		against("jpf-grid", grid(side), twin{"Grid", []int{side}, 1 + inner + border, 1 + 4*inner + border}),
		// These counts have no formula. They are its own, and pin the twin.
		against("jpf-quicksort", quicksort(length), twin{"Comparisons", []int{length}, size(b, 204505, 263), size(b, 508333, 635)}),
		against("jpf-primality", millerRabin(odd), twin{"MillerRabin", []int{odd, 2}, 5, 3 + 2*(odd-3)}),
	}
}

// A question is a property of a PRISM model, and its true value.
type question struct {
	file, constants, property string
	needs                     string
	value                     float64
}

func (b *bench) inSuite(file, constants, property string, value float64) question {
	return question{filepath.Join(b.suite, file), constants, property, lacking(b.suite, "--suite"), value}
}

func lacking(value, flag string) string {
	if value == "" {
		return flag
	}
	return ""
}

func (b *bench) nand(n, k int) question {
	return b.inSuite(nandFile, fmt.Sprintf("N=%d,K=%d", n, k), nandProperty, nandReliability(n, k))
}

// suiteRows have the values that the Quantitative Verification Benchmark Set publishes.
func (b *bench) suiteRows() []row {
	against := func(name, detail string, q question, speed float64, engines ...string) row {
		r := row{name: "prism-" + name, problem: name + " " + detail + ", solved", entrants: []entrant{b.solve(q)}, speed: speed, share: 0.2}
		for _, engine := range append(engines, "-explicit") {
			r.entrants = append(r.entrants, b.askPRISM(q, engine))
		}
		return r
	}
	nand := b.nand(size(b, 40, 20), size(b, 2, 1))
	egl := b.inSuite("dtmc/egl/egl.prism", size(b, "N=5,L=8", "N=5,L=2"), `P=? [ F !"knowA" & "knowB" ]`, 0.515625)
	crowds := b.inSuite("dtmc/crowds/crowds.prism", size(b, "TotalRuns=6,CrowdSize=15", "TotalRuns=3,CrowdSize=5"),
		"P=? [ F observe0>1 ]", size(b, 0.12865369542143604, 0.05296253509523565))
	ring := size(b, "15", "7")
	herman := b.inSuite("dtmc/herman/herman."+ring+".prism", "", `filter(max, R=? [ F "stable" ], "init")`, size(b, 100.0/3, 48.0/7))
	return []row{
		against("nand", nand.constants, nand, 8, "-sparse"),
		against("egl", egl.constants, egl, 5),
		against("crowds", crowds.constants, crowds, 3, "-hybrid"),
		against("herman", ring, herman, 1, "-hybrid"),
	}
}

// decisionRows are decision processes, with published values too.
func (b *bench) decisionRows() []row {
	against := func(name, constants, property string, value float64, engines ...string) row {
		family, _, _ := strings.Cut(name, ".")
		q := b.inSuite("mdp/"+family+"/"+name+".prism", constants, property, value)
		r := row{name: "mdp-" + family, problem: strings.TrimSpace(name+" "+constants) + ", solved", entrants: []entrant{b.solve(q)}, speed: 5}
		for _, engine := range append(engines, "-explicit") {
			r.entrants = append(r.entrants, b.askPRISM(q, engine))
		}
		return r
	}
	return []row{
		against(size(b, "consensus.6", "consensus.2"), "K=2", `Pmax=? [ F "finished" & !"agree" ]`,
			size(b, 0.36364474956290604, 13.0/120), "-sparse"),
		against(size(b, "csma.3-4", "csma.2-2"), "", `R{"time"}max=? [ F "all_delivered" ]`,
			size(b, 116.81825582998482, 70.66575976616393), "-sparse"),
		against(size(b, "wlan.5", "wlan.0"), "COL=0", `R{"time"}max=? [ F s1=12 & s2=12 ]`,
			size(b, 3883.49962540938, 3791.904761904762), "-sparse"),
		against("zeroconf", size(b, "N=1000,K=8,reset=false", "N=20,K=2,reset=true"), "Pmax=? [ F l=4 & ip=1 ]",
			size(b, 4.80141363507243e-08, 2.0103281776956928e-05), "-sparse"),
		against("firewire_dl", size(b, "delay=36,deadline=800", "delay=3,deadline=200"), "Pmin=? [ F s=9 ]",
			size(b, 0.939453125, 0.5), "-sparse", "-mtbdd"),
	}
}

// continuousRows are continuous-time chains. The values are published ones, known to within a share of
// themselves. That of tandem is from a separate uniformisation, and that of polling.15 has six digits.
func (b *bench) continuousRows() []row {
	against := func(name, file, constants, property string, value, share float64, method ...string) row {
		family, _, _ := strings.Cut(file, ".")
		q := b.inSuite("ctmc/"+family+"/"+file+".prism", constants, property, value)
		ours := b.solve(q)
		ours.check = holdsWithin(value, share)
		r := row{name: "ctmc-" + name, problem: strings.TrimSpace(file+" "+constants) + ", `" + property + "`", entrants: []entrant{ours}, speed: 2}
		for _, engine := range []string{"-sparse", "-hybrid", "-explicit"} {
			r.entrants = append(r.entrants, b.askPRISM(q, append([]string{engine}, method...)...))
		}
		return r
	}
	return []row{
		against("cluster-steady", "cluster", size(b, "N=128", "N=2"), `S=? [ "premium" ]`, size(b, 0.9979378911, 0.9999615335623628), 3e-10),
		against("cluster-time", "cluster", "N=64", `R{"time_not_min"}=? [ C<=2000 ]`, 0.00421944377, 5e-8),
		against("tandem", "tandem", size(b, "c=511", "c=5"), "P=? [ F<=0.2 sc=c ]", size(b, 5.776170367347692e-07, 0.3352605618624793), 1e-10),
		// PRISM's default, Jacobi's method, never converges on kanban.
		against("kanban", "kanban", size(b, "t=5", "t=1"), `R{"throughput"}=? [ S ]`, size(b, 0.3071247593, 0.0925846346333826), 3e-10, "-gs"),
		against("polling", size(b, "polling.15", "polling.3"), "", "P=? [ !(s=2 & a=1) U (s=1 & a=1) ]", size(b, 0.54, 0.5214543254248217), 1e-6),
	}
}

// queueRows have a discrete chain of two independent queues.
func (b *bench) queueRows() []row {
	const month = 43_200 // minutes
	against := func(name string, capacity int, property string, value float64) row {
		q := question{file: filepath.Join(b.scratch, queuesTwin), constants: fmt.Sprint("n=", capacity), property: property, value: value}
		ours := b.solve(q)
		ours.check = holdsWithin(value, 1e-10)
		r := row{name: "queues-" + name, problem: "queues " + q.constants + ", `" + property + "`", entrants: []entrant{ours}, speed: 2}
		for _, engine := range []string{"-sparse", "-hybrid", "-explicit"} {
			r.entrants = append(r.entrants, b.askPRISM(q, engine))
		}
		return r
	}
	short, long := size(b, 99, 9), size(b, 499, 19)
	full, empty := queueFills(short, month), queueEmpty(long)
	return []row{
		against("steps", short, fmt.Sprintf("P=? [ F<=%d max(x,y)=n ]", month), full*(2-full)),
		against("long-run", long, "S=? [ x=0 & y=0 ]", empty*empty),
	}
}

func (b *bench) gridRows() []row {
	side := size(b, 300, 20)
	twin := question{file: filepath.Join(b.scratch, gridTwin), constants: fmt.Sprint("n=", side), property: "P=? [ F x=0 ]", value: 0.25}
	rows := []row{{
		name: "prism-grid", problem: grid(side).String() + ", solved", speed: 30,
		entrants: []entrant{b.checkCall(grid(side)), b.askPRISM(twin, "-sparse", "-gs")},
	}}
	side = size(b, 1000, 100)
	c := grid(side)
	floor := entrant{name: "The floor", command: []string{b.binary("floor"), strconv.Itoa(side)}, runs: b.runs, check: hasStates(c.states)}
	return append(rows,
		row{name: "floor-explored", problem: c.String() + ", explored", speed: 1.0 / 3, entrants: []entrant{b.explore("odds", c.states, c.arguments()...), floor}},
		row{name: "floor-solved", problem: c.String() + ", solved", speed: 1.0 / 70, entrants: []entrant{b.checkCall(c), floor}})
}

func (b *bench) workerRows() []row {
	against := func(name, problem, needs string, states int, arguments ...string) row {
		two := b.explore("odds", states, append([]string{"--workers=2"}, arguments...)...)
		one := b.explore("One worker", states, append([]string{"--workers=1"}, arguments...)...)
		two.needs, one.needs = needs, needs
		return row{name: name, problem: problem + ", explored by two workers", entrants: []entrant{two, one}, speed: 1.6}
	}
	c, nand := fisherYates(size(b, 10, 6)), b.nand(size(b, 40, 20), size(b, 2, 1))
	return []row{
		against("workers-shuffle", c.String(), "", c.states, c.arguments()...),
		against("workers-nand", "nand "+nand.constants, nand.needs, size(b, 2003082, 78332), nand.file, "--const", nand.constants),
	}
}

// readmeRows take more runs, as each is short and so varies more.
func (b *bench) readmeRows() []row {
	against := func(c call, check func(string) (finding, error), flags ...string) row {
		ours := entrant{
			name: "odds", command: slices.Concat([]string{b.binary("odds"), "check"}, c.arguments(), flags),
			runs: 5 * b.runs, warm: true, check: check,
		}
		vet := entrant{
			name: "`go vet`", command: []string{"go", "vet", c.arguments()[0]},
			runs: 5 * b.runs, warm: true, check: func(string) (finding, error) { return finding{}, nil }, // its exit status is its answer
		}
		return row{name: "readme-" + c.pkg, problem: "The README's " + c.String() + ", a second time", entrants: []entrant{ours, vet}, speed: 1}
	}
	shuffle, prime := call{pkg: "shuffle", text: "Naive(3)", outcome: "[2 1 0]", probability: 4.0 / 27}, millerRabin(2047)
	return []row{against(shuffle, printsValue(shuffle)), against(prime, printsValue(prime), "-p", isTrue)}
}

// hugeRow differs from what it is set against only in the number of stages.
func (b *bench) hugeRow() row {
	n := size(b, 60, 10)
	huge, tenth := b.nand(n, 22), b.nand(n, 2)
	ours, smaller := b.solve(huge), b.solve(tenth)
	ours.runs, smaller.name = b.peerRuns, "nand "+tenth.constants
	return row{
		name: "huge", problem: "nand " + huge.constants + ", solved", entrants: []entrant{ours, smaller},
		speed: 1 / 1.5, perState: true, leastStates: 100_000_000, mostMegabytes: 12_000,
	}
}

// forgettingRow has too many states for its memory, and is set against a chain that is held whole.
func (b *bench) forgettingRow() row {
	n := size(b, 60, 20)
	huge, held := b.nand(n, size(b, hugeStages, 22)), b.nand(n, 2)
	ours, smaller := b.solve(huge), b.solve(held)
	ours.command = append(ours.command, "--max-memory", size(b, "1800M", "40M"))
	ours.check = holdsWithin(huge.value, 1e-10) // the recurrence rounds at each stage
	ours.runs, smaller.name = b.peerRuns, "nand "+held.constants
	return row{
		name: "huge-forgetting", problem: "nand " + huge.constants + ", solved by forgetting", entrants: []entrant{ours, smaller},
		speed: 1 / 1.5, perState: true, leastStates: 1_000_000_000, mostMegabytes: 2_000,
	}
}
