// Text prints what the packages for text, collections and numbers compute.
package main

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"container/list"
	"container/ring"
	"fmt"
	"html"
	"io"
	"iter"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"math/cmplx"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"text/tabwriter"
	"text/template"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type queue struct{ sort.IntSlice }

func (q *queue) Push(x any) { q.IntSlice = append(q.IntSlice, x.(int)) }
func (q *queue) Pop() (last any) {
	last, q.IntSlice = q.IntSlice[q.Len()-1], q.IntSlice[:q.Len()-1]
	return last
}

type item struct {
	Name  string
	Price float64
}

func (i item) Times(n int) float64 { return i.Price * float64(n) }

type broken struct{}

func (broken) String() string { panic("no text") }

func formatting() {
	fmt.Printf("%5d|%-6.2f|%x|%q|%U|%e|%t|%08b|%c|%v|%s\n", 42, math.Pi, "hi", "a\n", '😀', 1e-7, true, 5, 'é', 2+3i, []byte("b"))
	fmt.Printf("%[2]*[1]d %d %!|%v %v %v %d\n", 1, 4, broken{}, (*broken)(nil), 1500*time.Millisecond)
	var number int
	var word string
	var real float32
	fmt.Println(fmt.Sscan("12 ab 2.5", &number, &word, &real))
	fmt.Println(fmt.Sscanf("x=ff", "x=%x", &number))
	fmt.Println(number, word, real, string(fmt.Appendf(nil, "%03d", 7)))
	fmt.Println(strconv.ParseFloat("1.7e308", 64))
	fmt.Println(strconv.Atoi("9x"))
	fmt.Println(strconv.Quote("\x00é"), strconv.FormatFloat(0.1, 'g', 20, 64), strconv.FormatInt(-255, 16))
	fmt.Println(strings.NewReplacer("a", "1", "bb", "2").Replace("abba"), strings.Fields(" a  b "), strings.ToUpper("straße"), strings.EqualFold("Σ", "ς"))
	fmt.Println(strings.Index(strings.Repeat("ab", 99)+"c", "abc"), bytes.Split([]byte("a,b"), []byte(",")), html.UnescapeString("&lt;&eacute;"), html.EscapeString("<a>"))
	fmt.Println(unicode.Is(unicode.Han, '語'), utf8.RuneCountInString("日本"), utf16.Encode([]rune("😀")))
	lines := bufio.NewScanner(io.MultiReader(strings.NewReader("one\ntw"), io.LimitReader(strings.NewReader("o\nthree"), 2)))
	for lines.Scan() {
		fmt.Println(lines.Text())
	}
	io.Copy(os.Stdout, strings.NewReader("copied\n"))
	table := tabwriter.NewWriter(os.Stdout, 0, 8, 2, '.', 0)
	fmt.Fprint(table, "a\tbbb\tc\nlonger\tb\tc\n")
	table.Flush()
	page := template.Must(template.New("").Funcs(template.FuncMap{"upper": strings.ToUpper}).Parse(
		`{{range $k, $v := .}}{{$k | upper}} {{printf "%5.1f" ($v.Times 3)}} {{if gt $v.Price 1.0}}{{len $v.Name}}{{end}};{{end}}{{.a.Missing}}`))
	fmt.Println(page.Execute(os.Stdout, map[string]item{"b": {"bun", 0.5}, "a": {"ale", 2}}))
}

func patterns() {
	mail := regexp.MustCompile(`(?i)(?P<user>[\w.]+)@(\pL+)\.org`)
	fmt.Println(mail.FindAllStringSubmatch("A.b@x.ORG, c@é.org", -1), mail.ReplaceAllString("me@here.org", "${user}!"))
	fmt.Println(regexp.MatchString(`^a(b|c)*d$`, "abcbd"))
	fmt.Println(regexp.Compile(`a(`))
	address, err := url.Parse("https://u:p@example.org:8080/a%20b/../c?z=1&y=%26#f")
	fmt.Println(address.Port(), address.Path, address.Query().Encode(), address.JoinPath("d"), err)
	ip := netip.MustParseAddr("fe80::1%eth0")
	fmt.Println(ip, ip == netip.MustParseAddr("fe80::1%eth0"), ip.Next(), netip.MustParsePrefix("10.0.0.0/8").Contains(netip.MustParseAddr("10.1.2.3")))
	fmt.Println(filepath.Join("a", "../b", "c.txt"), filepath.Ext("c.txt"))
	fmt.Println(filepath.Rel("/a/b", "/a/c"))
	fmt.Println(filepath.Match("*.g[a-z]", "x.go"))
}

func collections() {
	q := &queue{sort.IntSlice{5, 2, 8}}
	heap.Init(q)
	heap.Push(q, 1)
	l, r := list.New(), ring.New(3)
	l.PushFront(heap.Pop(q))
	l.PushBack(heap.Pop(q))
	fmt.Println(l.Front().Value, l.Back().Value, r.Move(4).Len())
	ages := map[string]int{"c": 3, "a": 1, "b": 1}
	clone := maps.Clone(ages)
	delete(clone, "c")
	names := slices.Sorted(maps.Keys(ages))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(ages[b], ages[a]) })
	fmt.Println(clone, maps.Equal(ages, clone), names, slices.Insert(names, 1, "x", "y"), slices.Collect(slices.Chunk([]int{1, 2, 3}, 2)))
	next, stop := iter.Pull(strings.SplitSeq("p q r", " "))
	fmt.Println(next())
	stop()
	fmt.Println(next())
}

func numbers() {
	huge := new(big.Int).Exp(big.NewInt(7), big.NewInt(400), nil)
	fmt.Println(huge, huge.Text(36), new(big.Int).Sqrt(huge).BitLen(), big.NewInt(1<<61-1).ProbablyPrime(0), new(big.Int).ModInverse(big.NewInt(3), big.NewInt(1e9+7)))
	fmt.Println(new(big.Rat).Add(big.NewRat(1, 3), big.NewRat(1, 6)), new(big.Float).SetPrec(200).Sqrt(big.NewFloat(2)).Text('f', 50))
	fmt.Println(math.Gamma(4.5), math.Erf(0.3), math.Pow(2, 0.5), math.J0(1), math.Nextafter(1, 2), cmplx.Sqrt(-4), cmplx.Abs(3+4i), bits.Reverse32(1))
	defer func() { fmt.Println(recover()) }()
	bits.Div64(2, 0, 1)
}

func main() {
	formatting()
	patterns()
	collections()
	numbers()
}
