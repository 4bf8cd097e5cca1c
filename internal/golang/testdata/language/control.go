package language

import (
	"errors"
	"iter"
	"math/rand/v2"
	"os"
	"runtime"
)

func Labels() (trail []int) {
outer:
	for i := range 2 {
		for j := range 2 {
			switch rand.IntN(4) {
			case 0:
				continue outer
			case 1:
				break outer
			case 2:
				trail = append(trail, -1)
				fallthrough
			default:
				trail = append(trail, 2*i+j)
			}
		}
	}
	return trail
}

func GotoIntoALoop() (n int) {
	if flip() {
		goto odd
	}
even:
	n += 2
odd:
	if n++; n < 7 && flip() {
		goto even
	}
	return n
}

func Rotation() any {
	a, b, c := 1, 2, 3
	for range 3 {
		if flip() {
			a, b, c = b, c, a
		} else {
			a, b = b, a
		}
	}
	return [3]int{a, b, c}
}

func tree(depth int) int {
	if depth == 0 || flip() {
		return 1
	}
	return tree(depth-1) + 2*tree(depth-1)
}

func Recursion() int { return tree(3) }

func rolls(log *[]string) iter.Seq2[int, bool] {
	return func(yield func(int, bool) bool) {
		defer func() { *log = append(*log, "closed") }()
		for i := 0; i < 2 && yield(i, flip()); i++ {
		}
	}
}

func RangeOverFunction() (log []string) {
	for i, heads := range rolls(&log) {
		defer func() { log = append(log, "deferred") }()
		for _, again := range rolls(&log) {
			if heads && again {
				return append(log, "early")
			} else if i == 1 {
				break
			}
		}
	}
	return log
}

func IteratorIgnoresBreak() (n int) {
	for range func(yield func() bool) { yield(); yield() } {
		if n++; flip() {
			break
		}
	}
	return n
}

func Pull() any {
	var log []string
	next, stop := iter.Pull2(rolls(&log))
	_, first, _ := next()
	if flip() {
		stop()
	}
	i, second, ok := next()
	stop()
	return []any{first, i, second, ok, log}
}

func PullPanics() (cause any) {
	next, _ := iter.Pull(func(yield func(int) bool) { yield(1 / rand.IntN(2)) })
	defer func() { cause = recover() }()
	next()
	return nil
}

func Defers() (n int) {
	for i := range 3 {
		if flip() {
			defer func(early int) { n = 10*n + early + i*rand.IntN(2) }(n)
		}
		n++
	}
	return n + 1
}

func Recover() (log []any) {
	defer func() { log = append(log, recover()) }()
	defer func() {
		if flip() {
			log = append(log, recover())
		}
		if flip() {
			panic("second")
		}
	}()
	defer func() { log = append(log, func() any { flip(); return recover() }()) }()
	if flip() {
		panic("first")
	}
	return nil
}

func NestedPanics() (log []any) {
	defer func() {
		func() {
			defer func() { flip(); log = append(log, recover()) }()
			panic(pick(1, 2))
		}()
		log = append(log, recover())
	}()
	panic(pick("a", "b"))
}

func RuntimeErrors() (text string) {
	defer func() { text = recover().(runtime.Error).Error() }()
	pick(func() { panic(nil) }, func() { _ = []int{}[rand.IntN(2)] }, nil)()
	return ""
}

func PanicValues() int { panic(pick[any]("text", 3, errors.New("failed"), suit(1), &fault{2})) }

func Exit() int {
	defer func() { panic("deferred") }()
	if flip() {
		os.Exit(pick(0, 3))
	}
	return 1
}

func NoResult() {
	if flip() {
		panic("heads")
	}
}

var indexed int

func nextText() string   { indexed++; return "abcd" }
func nextArray() [4]int  { indexed++; return [4]int{5, 6, 7, 8} }
func indexSoFar() int    { return indexed + rand.IntN(2) }
func OperandFirst() byte { indexed = 0; return nextText()[indexSoFar()] }
func ArrayFirst() int    { indexed = 0; return nextArray()[indexSoFar()] }

func RangeOverNilArray() (sum int) {
	var p *[4]int
	for i := range *p {
		sum += i * rand.IntN(2)
	}
	return sum
}
