package language

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"time"
	"unsafe"
)

func Strings() any {
	s := pick("", "é", "a\xffb") + "世" + pick("x", "yz")
	var seen []int
	for i, r := range s {
		if seen = append(seen, i, int(r)); flip() {
			break
		}
	}
	return []any{seen, len(s), s < "b", []byte(s), []rune(s), s[1:]}
}

func StringPanics() any { s := pick("ab", "abcd"); return s[pick(1, 3):pick(2, 4)][pick(0, 1)] }

func StringsAreNotTheirBytes() any {
	b := []byte("abc")
	s := string(b)
	b[rand.IntN(3)] = 'X'
	return s + string(b) + string(rune(pick(-1, 0x4e16, 0xd800)))
}

func Builder() string {
	var b strings.Builder
	for range 3 {
		b.WriteString(pick("a", "Bc"))
	}
	return strings.ToUpper(b.String())
}

func ArraysAreCopied() any {
	a := [2][3]int8{{1, 2, 3}}
	b, p := a, &a
	for i, row := range a {
		p[1][rand.IntN(3)] += row[i] + 1
	}
	return []any{a, b, a == b}
}

func SlicesShare() any {
	base := make([]int, 2, pick(2, 3, 4))
	a := append(base, 1)
	b := append(base, pick(2, 3))
	b[rand.IntN(2)] = 9
	return []any{base, a, b, cap(a), base[:cap(base)]}
}

func AppendGrows() any {
	var words []int
	var bytes []byte
	var records []struct{ a, b, c int32 }
	var pointers []*int
	for range pick(12, 20, 70, 600, 3000) {
		words, bytes, pointers = append(words, 0), append(bytes, 0, 0, 0), append(pointers, nil)
		records = append(records, struct{ a, b, c int32 }{})
	}
	return []int{cap(words), cap(bytes), cap(records), cap(pointers)}
}

func SlicePanics() any {
	s := make([]int, pick(-1, 1, 2), 3)
	return [2]int(s[pick(0, 2):pick(2, 3):pick(2, 4)])
}

func NilAndEmpty() any {
	s, m := pick(nil, []int{}, []int{1}[1:]), pick(nil, map[int]int{})
	flip()
	return []any{s == nil, s[:0] == nil, m == nil, m[1], len(m)}
}

func CopyOverlaps() any {
	s := []int{1, 2, 3, 4}
	return []any{copy(s[rand.IntN(3):], s[rand.IntN(3):]), s}
}

func Maps() any {
	type key struct {
		name string
		n    int8
	}
	m := map[key][]int{}
	for i := range 3 {
		if k := (key{pick("a", "b"), 1}); flip() {
			m[k] = append(m[k], i)
		} else {
			delete(m, k)
		}
	}
	return m
}

func MapKeys() any {
	m := map[any]int{}
	for range 2 {
		m[pick[any](1, int8(1), math.NaN(), 0.0, math.Copysign(0, -1), []int{})]++
	}
	return []int{len(m), m[1], m[0.0]}
}

func MapRange() any {
	m, total := map[string]int{"a": 1, "b": 10, "c": 100}, 0
	doomed := pick("a", "c", "none")
	for key, value := range m { // nothing here depends on the order
		if total += value + rand.IntN(2); key == doomed {
			delete(m, key)
		}
	}
	return []any{total, slices.Sorted(maps.Keys(m))}
}

func NilMap() int { m := pick(nil, map[int]int{}); m[1]++; return len(m) }

type record struct {
	flag  bool
	inner struct {
		small int16
		name  string
	}
	_    int
	link *record
}

func Structs() any {
	var a record
	b, small := &record{link: &a}, &a.inner.small
	before := a
	*small = pick[int16](0, -4)
	b.link.inner.name = pick("", "n")
	return []any{a, before == a, b.link.inner}
}

func Rings() any {
	nodes := make([]record, 3)
	for i := range nodes {
		nodes[i].link = &nodes[rand.IntN(3)]
	}
	return []bool{nodes[0].link.link == &nodes[0], nodes[1].link == nodes[2].link}
}

func NilPointer() any { return pick(nil, &record{}, &record{link: &record{}}).link.inner.small }

func PointersPrint() any {
	return pick[any](new(int), &record{link: &record{}}, []*int{nil, new(int)}, &[]int{1}, (*int)(nil), flip)
}

func Unsafe() any {
	words := [2]uint32{0x01020304, 0x05060708}
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&words)), 8)
	bytes[rand.IntN(8)] = 0
	return []any{words, *(*uint16)(unsafe.Add(unsafe.Pointer(&words), 2*rand.IntN(2)))}
}

func SortsAPermutation() any {
	p, calls := rand.Perm(4), 0
	sort.Sort(sort.Reverse(sort.IntSlice(p[:2])))
	slices.SortStableFunc(p, func(a, b int) int { calls++; return a/2 - b/2 })
	return []any{p, calls}
}

func Generator() any {
	r, s := rand.New(rand.NewPCG(1, uint64(time.Now().UnixNano()))), []string{"a", "b", "c"}
	r.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
	return []any{s, r.Uint64N(2), rand.N(int8(2))}
}

func EmptyDraw() int { return rand.IntN(rand.IntN(3)) }
