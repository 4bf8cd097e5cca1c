package language

// A diary records the order of calls, which the language fixes as left to right.
type diary []int

func noted[T any](d *diary, n int, value T) T { *d = append(*d, n); return value }

func CallsRunLeftToRight() any {
	d, at := new(diary), pick(0, 1)
	s, m, array := []int{1, 2}, map[int]int{}, &[2]int{}
	_ = noted(d, 1, s)[noted(d, 2, at)]
	_ = noted(d, 3, m)[noted(d, 4, at)]
	_ = noted(d, 5, array)[noted(d, 6, at)]
	_ = noted(d, 7, s)[noted(d, 8, 0):noted(d, 9, at):noted(d, 10, 2)]
	_ = noted(d, 11, "ab")[noted(d, 12, at):]
	noted(d, 13, s)[noted(d, 14, at)] = noted(d, 15, 7)
	noted(d, 16, m)[noted(d, 17, at)] += noted(d, 18, 7)
	noted(d, 19, array)[noted(d, 20, at)], *noted(d, 21, &at) = noted(d, 22, 7), noted(d, 23, 1)
	noted(d, 24, &record{}).flag = noted(d, 25, true)
	noted(d, 26, func(int) {})(noted(d, 27, at))
	noted(d, 28, &stack[int]{}).maybePush(noted(d, 29, at))
	_ = map[int]int{noted(d, 30, 0): noted(d, 31, 0), noted(d, 32, 1): noted(d, 33, 0)}
	_ = []int{1: noted(d, 34, 0), 0: noted(d, 35, 0)}
	noted(d, 36, make(chan int, 1)) <- noted(d, 37, at)
	_ = noted(d, 38, 1) > noted(d, 39, at)<<noted(d, 40, 1)
	return []any{*d, s, m, *array}
}
