package generated

import "fmt"

type pair struct {
	n    int
	name string
}

var (
	calls, x     int
	b            bool
	c            byte
	s            string
	raw          []byte
	v            pair
	p            *pair
	q            *int
	list         []int
	array        [4]int
	pairs        [2]pair
	table        map[int]int
	byByte       map[byte]int
	byPair       map[pair]int
	byName       map[string]int
	fn           func(int) int
	adder        interface{ plus(int) int }
	boxed        any
	boxedPointer any
)

func reset() {
	calls, p, q, list, raw = 0, new(pair), new(int), make([]int, 4), make([]byte, 2)
	table, byByte, byPair, byName = map[int]int{}, map[byte]int{}, map[pair]int{}, map[string]int{}
	change()
}

// change gives a new value to every variable, and to all that each one referred to.
func change() int {
	calls++
	n := calls
	x, b, c, s = 101*n, n%2 == 1, byte(7*n), fmt.Sprint(n, "s")
	p.n, *q, list[0], list[1], raw[0], table[1], byByte[1], byName[s] = -n, -2*n, -3*n, -4*n, 'a'+byte(n%26), -5*n, -6*n, -7*n
	v, array, pairs = pair{11 * n, s}, [4]int{13 * n, 17 * n}, [2]pair{{19 * n, "a"}, {23 * n, "b"}}
	byPair[v] = -8 * n
	p, q, list, raw = &pair{29 * n, s + "p"}, new(31*n), []int{37 * n, 41 * n, 0, 0}, []byte(s)
	table, byByte = map[int]int{0: 43 * n, 1: 47 * n}, map[byte]int{0: 53 * n, 1: 59 * n}
	byPair, byName = map[pair]int{v: 61 * n, *p: 67 * n}, map[string]int{s: 71 * n}
	fn, adder, boxed, boxedPointer = func(k int) int { return k + 73*n }, v, 79*n, &pair{n: 83 * n}
	return n
}

func f() int                  { return change() }
func g(a, z int) int          { return 3*a + z + change() }
func h() bool                 { return change()%3 != 0 }
func two() (int, int)         { return change(), x }
func text() string            { return fmt.Sprint(change(), "t") }
func several() []int          { return []int{change(), x, 0, 0} }
func made() pair              { return pair{change(), "m"} }
func pointed() *pair          { return &pair{change(), "n"} }
func chosen() func(int) int   { change(); return fn }
func sum(terms ...int) int    { return g(terms[0], g(terms[1], terms[2])) }
func (a pair) plus(n int) int { return g(a.n, n) }
func (a *pair) add(n int) int { return g(a.n, n) }

func show(values ...any) string { return fmt.Sprint(values) }

func b2i(truth bool) int { return pick(truth, 1, 0) }

func pick[T any](first bool, a, z T) T {
	if first {
		return a
	}
	return z
}
