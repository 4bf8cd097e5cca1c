package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
)

// OrderPrelude is the file that the functions of [Order] need beside them.
//
//go:embed _prelude/order.go
var OrderPrelude string

// orderForms gives the expressions of each type, and under "do" the statements. The
// first forms of a type have no hole. Every function of the prelude but the pure b2i,
// pick and show changes every variable.
var orderForms = map[string][]string{
	"int": lines(`
x
f()
x
f()
p.n
(*q)
v.n
list[1]
array[1]
table[1]
($int + $int)
($int - $int)
-($int)
g($int, $int)
b2i($bool)
b2i($bool)
$slice[$int&1]
array[$int&1]
table[$int&1]
byByte[$byte&1]
byPair[$pair]
byName[$string]
len($string)
len(make([]int, $int&3, 4+$int&3))
cap(make([]int, $int&3, 4+$int&3))
int($byte)
$pointer.n
$pair.n
$func($int)
$pair.plus($int)
$pointer.add($int)
adder.plus($int)
min($int, $int)
sum($int, $int, $int)
map[int]int{1: $int, 2 + $int&1: $int}[1]
[2]int{$int, $int}[$int&1]
boxed.(int)
boxedPointer.(*pair).n
copy($slice, $slice)
g(two())
(*pick(true, new($int), nil))
func() int { return x + f() }()`),
	"bool": lines(`
b
h()
b
h()
($bool && $bool)
($bool || $bool)
($bool && $bool)
($bool || $bool)
!$bool
($int < $int)
($int&1 == 0)
($pair == $pair)
($string < $string)
($any == $any)`),
	"byte": lines(`
c
byte(f())
raw[0]
s[0]
byte($int)
($byte + $byte)
$string[$int&1]`),
	"string": lines(`
s
text()
string(raw)
p.name
($string + $string)
(s + "xy")[$int&1:]
string([]byte($string))
show($any, $any)
show($int, $bool, $byte, $pair, $int)`),
	"slice": lines(`
list
several()
array[:]
[]int{$int, $int, $int, 0}
list[$int&1:3+$int&1]
list[x&1:]
append([]int{$int, $int}, $int)
append(list[:2:2], $int, $int)`),
	"pair": lines(`
v
made()
(*p)
pairs[1]
(pair{n: $int, name: $string})
(pair{$int, "x"})
pairs[$int&1]
(*$pointer)`),
	"pointer": lines(`
p
pointed()
(&v)
(&pair{n: $int})
(&pairs[$int&1])
pick($bool, $pointer, $pointer)`),
	"func": lines(`
fn
chosen()
v.plus
p.add
$pair.plus`),
	"any": lines(`
boxed
any(f())
any($int)
any($bool)
any($byte)
any($string)
any($pair)
any([1]int{$int})`),
	"do": lines(`
return $int
return $bool
return []any{$int, $bool, $int}
return []any{$any, $bool, $byte, $pair, $string, f()}
return show($int, $bool, $byte, $pair, $string, f())
a, z := $int, $bool; return show(a, z)
a, z := $bool, $int; return show(a, z)
var a, z any = $bool, $int; return show(a, z)
var a any; var z int; a, z = $byte, $int; return show(a, z)
x += $int; return x
x, b = $int, $bool; return show(x, b)
list[$int&1] = $int; return show(list)
array[$int&1] += $int; return array
array[$int&1], p.n = $int, $int; return show(array, *p)
table[$int&1] = $int; return show(table)
table[$int&1] += $int; return show(table)
byByte[$byte&1]++; return show(byByte)
$pointer.n = $int; return show(*p, v, pairs)
*q = $int; return *q
array[x&1], x = two(); return show(array, x)
v = pair{$int, $string}; return v
*p = pair{n: $int, name: $string}; return *p
list = append(list, $int, $int); return show(list)
n, ok := table[$int&3]; return show(n, ok)
if $int < $int { return 1 }; return 0
if $bool { return x }; return -x
switch $int&1 { case $int&1: return 1 }; return 0
for i, n := range []int{$int, $int} { x += i * n }; return x
ch := make(chan int, 1); ch <- $int + $int; return <-ch
defer func(a, z int) { out = show(a, z) }($int, $int); return nil
a, z := func() (bool, int) { return $bool, $int }(); return show(a, z)
a, z := func() (any, any) { return $bool, $int }(); return show(a, z)`),
}

var orderHole = regexp.MustCompile(`\$[a-z]+`)

// Order returns the source of a func() any that depends only on seed, and whose
// result depends on the order in which one statement reads variables and makes calls.
func Order(name string, seed uint64) string {
	source := rand.New(rand.NewPCG(seed, 1))
	var expand func(kind string, depth int) string
	expand = func(kind string, depth int) string {
		forms := orderForms[kind]
		if kind != "do" && (depth <= 0 || source.IntN(4) == 0) {
			forms = forms[:2]
		}
		return orderHole.ReplaceAllStringFunc(forms[source.IntN(len(forms))], func(hole string) string {
			return expand(hole[1:], depth-1)
		})
	}
	return fmt.Sprintf("func %s() (out any) { reset(); %s }\n", name, expand("do", 2+source.IntN(3)))
}
