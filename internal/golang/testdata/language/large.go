package language

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// These objects are large enough to be saved by pages, or to have their states folded.

func digest(numbers []int) (sum int) {
	for i, n := range numbers {
		sum = (sum*31 + n*(i+1)) % 1_000_003
	}
	return sum
}

func LargeArray() int {
	a := make([]int, 9000)
	for step := range 4 {
		at := rand.IntN(4) * 2999
		a[at] += step - a[8997-at]
	}
	return digest(a)
}

func LargeArrayRewritten() int {
	a := make([]int, 700)
	for range 3 {
		switch rand.IntN(4) {
		case 0:
			for i := range a {
				a[i] += i
			}
		case 1:
			clear(a[100:])
		case 2:
			copy(a[1:], a)
		default:
			a = append(a[:350:350], a...)
		}
	}
	return digest(a)
}

// The array's start becomes garbage, until it is too small for pages.
func LargeQueue() int {
	queue := make([]int, 400)
	for step := range 4 {
		queue[len(queue)-1-step], queue[70] = step+1, queue[0]+7
		queue = queue[35*rand.IntN(3):]
	}
	return digest(queue)
}

func LargeRows() int {
	rows := [][]int{make([]int, 300), make([]int, 300), make([]int, 300)}
	for step := range 3 {
		i := rand.IntN(3)
		rows[i][100*step]++
		rows[0], rows[i] = rows[i], rows[0]
		rows[2] = rows[2-i%2]
	}
	return digest(rows[0]) + 2*digest(rows[1]) + 3*digest(rows[2])
}

type padded struct {
	flag  bool
	wide  int
	small [11]int16
	ratio float32
}

func LargeStruct() string {
	s := new(struct {
		first byte
		cells [99]padded
		bytes [777]byte
	})
	for step := range 3 {
		n := rand.IntN(3)
		s.cells[n*49] = padded{flag: true, wide: -step, ratio: s.cells[49].ratio + 0.5}
		s.cells[5+n].small[10]--
		s.first, s.bytes[776-n] = s.first+byte(n), s.first
	}
	text := strconv.Itoa(int(s.first)) + string(s.bytes[774]+'0') + string(s.bytes[776]+'0')
	for _, cell := range s.cells {
		if cell != (padded{}) {
			text += " " + strconv.Itoa(cell.wide+10*int(cell.small[10])+int(200*cell.ratio))
		}
	}
	return text
}

func LargeArrayOfLazyDraws() int {
	a := make([]int, 600)
	a[3] = rand.IntN(300)
	a[500+rand.IntN(2)] = a[3] + 1
	if a[500] > 100 {
		a[40] = a[3] % 3
	}
	a[3] = rand.IntN(2)
	return digest(a) % 7
}

type link struct {
	value int
	next  *link
}

func LongList() (sum int) {
	var head *link
	for i := range 1500 {
		head = &link{i * i % 1009, head}
	}
	for range 3 {
		at := head
		for range 500 * rand.IntN(3) {
			at = at.next
		}
		at.next = &link{at.value + 1, at.next}
	}
	for ; head != nil; head = head.next {
		sum = (sum*31 + head.value) % 1_000_003
	}
	return sum
}

func LargeMap() (sum int) {
	m := map[int]int{}
	for i := range 600 {
		m[i] = i
	}
	for step := range 3 {
		key := 200 * rand.IntN(4)
		if _, ok := m[key]; ok && step != 1 {
			delete(m, key)
		} else {
			m[key] += 1000
		}
	}
	for key, value := range m {
		sum += (key + 1) * value
	}
	return sum + len(m)
}

func LongStrings() string {
	text := strings.Repeat("abcdefghij", 5)
	seen := map[string]int{}
	for range 3 {
		seen[text]++
		if n := rand.IntN(3); n > 0 {
			text = text[n:] + text[:1]
		}
	}
	return text + strconv.Itoa(seen[text])
}
