// Package initialisers has initialisers that need a file, and so are skipped.
package initialisers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
)

func outside() { _, _ = os.ReadFile("settings.json") }

// Each subject has a type of its own, so that one does not hide a fault in another.
type (
	hooked      struct{ sides int }
	aliased     struct{ sides int }
	implementer struct{ sides int }
	bound       struct{ sides int }
	returned    struct{ sides int }
	inner       struct{ sides int8 }
	late        struct{ sides int }
	decoded     struct{ Sides int }
	published   struct{ sides int }
	printed     struct{ calls int }
	sorted      []int16
	detached    struct{ sides int }
	kept        struct{ sides int }
)

func (i *implementer) Set(n int) { i.sides = n }
func (b *bound) set(n uint)      { b.sides = int(n) }
func (p *printed) String() string {
	p.calls++
	return ""
}

var (
	viaHook hooked
	hooks   = []func(){func() { viaHook.sides = 6 }}
)

func init() {
	outside()
	for _, hook := range hooks {
		hook()
	}
}

var (
	viaPointer aliased
	pointer    = &viaPointer
	onHeap     = new(aliased)
	heapAlias  = struct{ to []*aliased }{[]*aliased{onHeap}}
)

func init() { outside(); pointer.sides = 6 }
func init() { outside(); heapAlias.to[0].sides = 6 }

var (
	viaInterface implementer
	setter       interface{ Set(int) } = &viaInterface
)

func init() { outside(); setter.Set(6) }

var (
	viaMethodValue bound
	setBound       = viaMethodValue.set
)

func init() { outside(); setBound(6) }

var (
	viaMap   = map[string]int{}
	mapAlias = viaMap
	viaArray [2]uint32
	window   = viaArray[:]
)

func init() { outside(); maps.Copy(mapAlias, map[string]int{"sides": 6}) }
func init() { outside(); copy(window, []uint32{6}) }

var getCaptured, setCaptured = func() (func() uint8, func(uint8)) {
	var sides uint8
	return func() uint8 { return sides }, func(n uint8) { sides = n }
}()

func init() { outside(); setCaptured(6) }

var viaResult returned

func current() *returned { return &viaResult }
func init()              { outside(); current().sides = 6 }

var viaField = new(inner)

func fieldOf(i *inner) *int8 { return &i.sides }
func init()                  { outside(); *fieldOf(viaField) = 6 }

var (
	viaForgotten late
	forgotten    = func() *late { outside(); return &viaForgotten }()
)

func init() { forgotten.sides = 6 }

var viaDecoder decoded

func decode(into any) { _ = json.Unmarshal([]byte(`{"Sides": 6}`), into) }
func init()           { outside(); decode(&viaDecoder) }

var (
	viaAtomic = new(published)
	latest    atomic.Pointer[published]
)

func init() { latest.Store(viaAtomic) }
func init() { outside(); latest.Load().sides = 6 }

var (
	viaPrinting printed
	printable   any = &viaPrinting
)

func init() { outside(); _ = fmt.Sprint(printable) }

var (
	viaSort      = sorted{6, 2}
	sortable any = viaSort
)

func init() { outside(); sort.Slice(sortable, func(i, j int) bool { return true }) }

var (
	viaWriter strings.Builder
	writer    io.Writer = &viaWriter
	viaOnce   int64
	once      = sync.OnceValue(func() int64 { viaOnce = 6; return 0 })
)

func init() { outside(); fmt.Fprint(writer, "six") }
func init() { outside(); once() }

var (
	viaLocal = new(detached)
	pending  = viaLocal
)

func init() {
	taken := pending
	pending = nil
	outside()
	taken.sides = 6
}

func init() { outside(); os.Setenv("ODDS_SIDES", "6") }

// These are only read by what is skipped.
var (
	defaults = map[string]uint{"sides": 6}
	table    = map[string]uint{}
	names    = []string{"a", "b"}
	magic    = []byte("magic")
	limits   = &kept{6}
	unused   = map[string]func(bool){"reset": func(bool) { limits.sides = 0 }}
)

func init() {
	file, _ := os.Open("settings.json")
	for lines := bufio.NewScanner(file); lines.Scan(); {
		fields := strings.Fields(lines.Text())
		fields[0] = names[0] + string(magic)
		fmt.Fprintln(os.Stderr, limits, len(unused), strings.Join(names, ""))
	}
	for name, value := range defaults {
		table[name] = value + uint(limits.sides)
	}
}

func OnlyRead() string {
	fmt.Fprint(os.Stderr, "")
	return fmt.Sprint(defaults["sides"], names, magic, *limits, len(unused))
}
