package generate

import "strings"

// A template is Go with holes:
//
//	$kind   an expression        $do     a block
//	@kind   a variable           $body   the block of a func value
//	#kind   a literal, never 0   $label  a label of this template's own
//	?kind   a new name           $it     the last new name
//
// T and U stand for integer types, F for a float type, K for any other kind, and
// S for the kind being defined.
type kind struct {
	name     string // of the Go type
	shown    string // how a result shows the variable _
	literals []string
	forms    []string
}

var (
	integerTypes = strings.Fields("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr")
	floatTypes   = []string{"float32", "float64"}
	otherKinds   = strings.Fields("bool string float32 float64 complex128 slice slice bytes array dict pair list ref fn shape any")
)

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

var integerForms = lines(`
$S + $S
$S - $S
$S * $S
$S / ($S | 1)
$S % ($S | 1)
$S & $S
$S | $S
$S ^ $S
$S &^ $S
$S + #S
#S - $S
$S * #S
$S / #S
$S % #S
$S & #S
$S | #S
$S ^ #S
$S &^ #S
$S << #count
$S >> #count
$S << ($T & 71)
$S >> uint8($T)
-$S
^$S
S($T)
S($T)
S($T) + S($U)
S(bounded(float64($F)))
min($S, $S)
max($S, #S, $S)
choose($bool, $S, #S)
sum($S, $S, #S)
S($pair.small)
S($array[uint($T)%3])
`)

var intForms = lines(`
len($string)
len($slice)
cap($slice)
len($dict)
$dict[$int&3]
at($slice, $int)
int(at($bytes, $int))
*$ref
$pair.big
$pair.area()
$list.sum()
$shape.area()
$fn($int)
table[$T&3]
total
bits.OnesCount64(uint64($T))
bits.Len8(uint8($T))
countdown($int & 3)
`)

// Each product is converted, so that no processor may fuse it with a sum.
var floatForms = lines(`
$S + $S
$S - #S
S($S * $S)
$S / #S
$S / $S
-$S
S($F)
S(settled($T))
min($S, $S)
max($S, #S)
S(real($complex128))
S(math.Sqrt(float64($S)))
S(math.Floor(float64($S)))
`)

var kinds = map[string]kind{
	"count": {literals: strings.Fields("1 2 3 4 7 8 9 15 31 32 63 64")},
	"bool": {"bool", "_", []string{"true", "false"}, lines(`
$T < $T
$T <= #T
$T > #T
$T >= $T
$T == $T
$T != #T
$T&1 == 0
$T%3 == 1
$F < $F
$F != $F
$string < $string
$string == $string
$array == $array
$pair != $pair
$any == $any
$shape == $shape
$ref == $ref
$list == nil
!$bool
$bool && $bool
$bool || $bool
$bool != $bool
draw(2) == 0`)},
	"float32":    {"float32", "_", strings.Fields("0.1 -2.5 3 1e30 16777217"), floatForms},
	"float64":    {"float64", "_", strings.Fields("0.1 -2.5 3 1e300 5e-324"), floatForms},
	"complex128": {"complex128", "_", []string{"1i", "(2 - 0.5i)"}, lines("$S + $S\n$S - #S\n-$S\ncomplex($float64, $float64)\nS(complex64($S))")},
	"string": {"string", "_", []string{`"a"`, `"héé"`, `"世\xffz"`, `"odds"`}, lines(`
short($string + $string)
short($string + #string)
string(rune($T))
string($bytes)
string([]rune($string))
tail($string, $int)
min($string, $string)
$pair.name
strconv.Itoa($int)
choose($bool, $string, "")`)},
	"bytes": {"[]byte", "_", []string{"[]byte{1, 200, 3}", "make([]byte, 2, 5)"}, lines(`
slices.Clip([]byte($string))
trim(append($bytes, byte($T)))
trim(append($bytes, $string...))
binary.LittleEndian.AppendUint16(nil, uint16($T))`)},
	"slice": {"[]int", "_, cap(_)", []string{"[]int{4, 5, 6}", "make([]int, 1, 4)", "nil"}, lines(`
[]int{$int, $int}
trim(append($slice, $int))
trim(append($slice, $int, $int, 9))
trim(append($slice, $slice...))
window($slice, $int, $int)
slices.Clip($slice)
make([]int, $T&1, 2+$U&3)
table[$T&3:]
slices.Sorted(maps.Keys($dict))
slices.Collect(upTo($int & 3))`)},
	"array": {"[3]int16", "_", []string{"[3]int16{}", "[3]int16{1, -2, 300}"}, lines(`
[3]int16{int16($T), 2: int16($U)}
$pair.cells
[3]int16{$array[2], $array[0], int16($T)}
choose($bool, $array, $array)`)},
	"dict": {"map[int]int", "_", []string{"map[int]int{}", "map[int]int{3: 1, 0: 2}"}, lines("map[int]int{$int & 3: $int}\nmaps.Collect(maps.All($dict))\nmaps.Clone($dict)")},
	"pair": {"pair", "_", []string{"pair{}", `pair{small: -3, big: 8, name: "p"}`}, lines(`
pair{small: int8($T), big: $int}
pair{cells: $array, name: $string}
$pair.grown($int)
choose($bool, $pair, $pair)`)},
	"list": {"*node", "_.sum()", []string{"nil", "&node{value: 7}"}, lines("&node{$int, $list}\n$list.rest()")},
	"ref":  {"*int", "*_, _", []string{"new(int)", "&total"}, lines("&@int\n&@pair.big\n&table[$T&3]\nnew($int)\nplace($slice, $int)")},
	"fn": {"func(int) int", "_(3)", []string{"double", "counter()"}, lines(`
offset($fn, $int)
counter()
$pair.plus
$list.push`)},
	"shape": {"shape", "_.area()", []string{"square(2)", "pair{big: 1}"}, lines(`
shape(square($T))
shape($pair)
shape(&@pair)
shape(framed{$pair, uint8($T)})
shape(wrapped{$shape})`)},
	"any": {"any", "_", []string{"nil", "1", `"a"`}, lines("any($T)\nany($T)\nany($string)\nany($F)\nany($pair)\nany($array)\nany($bool)\nany($ref)")},
}

func init() {
	extremes := map[string]string{
		"int8": "-1 -128 127 -7", "uint8": "255 128", "int16": "-1 -32768 255 256 300", "uint16": "65535 255 256 300",
		"int32": "-1 -2147483648 255 256 500 65537", "uint32": "4294967295 255 256 500 2654435761",
		"int": "-1 -3 255 256 500", "int64": "-1 -9223372036854775808 9223372036854775807 500 -300",
		"uint": "255 256 500 9223372036854775808", "uint64": "18446744073709551615 500 11400714819323198485", "uintptr": "255 4096",
	}
	for _, name := range integerTypes {
		kinds[name] = kind{name, "_", strings.Fields("1 2 3 4 7 10 15 100 " + extremes[name]), integerForms}
	}
}

// An outcome that holds several values of one wide draw is printed with ranges.
// So the draw is either observed in full at the very end, or left to die.
var wideEndings = lines(`
defer settled(wide)
defer func() { out = @T }()
defer func() { out = []bool{$bool, @T < #T, @U&1 == 0, total > 9} }()
`)

var simpleStatements = lines(`
@K = $K
@K = $K
@K = $K
@K = $K
@K = $K
@K = $K
@T += $T
@T ^= $T
@T >>= #count
@T++
@U--
@T, @U = $T, $U
@K, @K = @K, @K
@int, @bool = $dict[$int&3]
@T, @bool = $any.(T)
@int, @string = both($int, $string)
swap(&@T, &@T)
@T, @T = @T, @T+$T
@array[0], @array[1] = @array[1], @array[0]+int16($T)
{ p := &pair{big: $int}; p.big, p.small = int(p.small)+$int, int8(p.big)+int8(draw(2)); @pair = *p }
{ s := []int{$int, $int}; s[0], s[1] = s[1], s[0]+draw(2); @slice = s }
@pair = pair{big: int(@pair.small), small: int8(@pair.big + draw(2))}
@array = [3]int16{@array[2], @array[0] + int16(draw(2)), @array[1]}
@int, @slice = total, []int{total, raise($int), total}
total += $int
{ ?int := total; total = $int; @int += draw(2); total = $it }
table[$T&3] = $int
@array[uint($T)%3] = int16($U)
@pair.cells[uint($T)%3]++
@pair.small = int8($T)
@pair.scale($int)
*$ref = $int
*$ref += $int
*place($slice, $int) = $int
@dict[$int&3] = $int
@dict[$int&7]++
delete($dict, $int&3)
clear($slice)
copy($slice, $slice)
copy($bytes, $string)
slices.Sort($slice)
slices.Reverse($bytes)
@int = $fn($int)
if ?list := $list; $it != nil { $it.value, $it.next = $int, $list }
for key, value := range $dict { total += key ^ value }
`)

// These may panic, mostly under a recover.
var hazards = lines(`
@T /= $T & 3
@T <<= $int%5
@int = $slice[$T&3]
@array[$T&3] = 1
@slice = @slice[$T&1 : $U&3]
@string = @string[$T&3:]
@int = $list.next.value
@T = $any.(T)
@pair = $shape.(pair)
table[0] = [2]int($slice)[1]
if $bool { panic($any) }
`)

var compoundStatements = append(lines(`
if $bool { $do }
if $bool { $do } else { $do }
if ?T := $T; $it > #T { $do } else if $bool { $do }
{ ?K := $K; $do; @K = $it }
for ?int := range $int & 3 { $do }
for ?T := T(0); $it < 2; $it++ { $do }
for ?int, ?int := range trim($slice) { $do }
for _, ?int16 := range $array { @int += int($it); $do }
for ?int, ?int32 := range $string { @int += int($it); $do }
for ?int := range upTo(3) { $do; if $bool { break }; $do }
for ?int := range upTo(2) { defer func() { total += $it }(); if $bool { continue }; $do }
$label: for range 2 { $do; for ?int := range upTo(2) { if $bool { continue $label }; $do; if $bool { break $label } }; total++ }
{ ?int := 0; $label: $do; if $it++; $it < 3 && $bool { goto $label } }
{ if $bool { goto $label }; $do; $label: $do }
switch $T & 3 { case 0: $do; fallthrough; case 1: $do; case 2: if $bool { break }; $do; default: $do }
switch { case $bool: $do; case $bool, $bool: $do }
switch v := $any.(type) { case T: @T = v; case string, bool: $do; case shape: @shape = v; case nil: $do }
switch v := $shape.(type) { case *pair: v.big++; case framed: @pair = v.pair; default: $do }
func() { $do }()
func() { $do; defer func(?T T) { $do }($T); @T++ }()
func() { defer func() { $do }(); $do; if $bool { return }; $do }()
if $bool && $bool { out = $any; return }
@fn = func(?int int) (result int) { $body; return result + $it }
for ?int := range 2 { @fn = offset(func(n int) int { $it += n; return $it }, $int); $do }
{ next, stop := iter.Pull(upTo(3)); @int, @bool = next(); $do; @int, _ = next(); stop() }
`), guarded()...)

func guarded() (statements []string) {
	for i, hazard := range hazards {
		statements = append(statements, []string{
			"func() { defer rescue(&out); " + hazard + "; $do }()",
			"func() { defer rescue(&out); defer func() { $do }(); " + hazard + " }()",
		}[i%2])
	}
	return append(statements, "if $bool && $bool { "+hazards[0]+" }", "if $bool && $bool { panic($T) }")
}
