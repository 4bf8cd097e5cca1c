package machine

import (
	"go/token"
	"go/types"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/tools/go/ssa"

	"github.com/odds/odds/internal/golang/code"
	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine/chunk"
	"github.com/odds/odds/internal/golang/machine/schedule"
)

// Options are the rules under which an image runs.
type Options struct {
	// Library is called once for each image; see package library.
	Library    func(*Image) Library
	Limits     Limits
	Env        []string
	Skip       []string // packages whose functions do nothing
	VirtualIO  bool     // files and loopback connections are modelled in memory
	FixedSeeds FixedSeeds
	Seeds      *SeedPlan
	// Counters, unless nil, moves counts out of the state. The events are then those of [target.CountRewards].
	Counters *CounterPlan
	// Guesses is as in [lazy.Space].
	Guesses bool
	// Clock is when the program starts. If it is zero, that is unknown.
	Clock time.Time
	// OneRun gives the other unknowns, such as the id of the process, a usual value.
	OneRun bool
	// Replays says that the sampled draws may have come from the chain.
	Replays  bool
	MapOrder Order
	// EveryMapOrder does without proofs that the order of a map cannot matter. It is for tests.
	EveryMapOrder bool
	// Lag is the longest timer that may fire while a goroutine can run.
	Lag time.Duration
	// Ticks makes each reading of the clock take a nanosecond.
	Ticks bool
	// IgnoresRaces lets a single run go on past a data race.
	IgnoresRaces bool
	// EveryOrder tries all orders of goroutines, even those that are known to come to the same.
	EveryOrder bool
	// Leaks goes on after the call has returned, to see whether a goroutine is blocked for ever.
	Leaks bool
	// ListedResults is how many values a lazy result may have and still be listed.
	ListedResults uint64
	Levels        []Level
	Events        []Event
	CountsDraws   bool // something depends on Machine.Draws
	// CutsPayingLoops gives steps of any length to a loop that pays for ever and has none.
	CutsPayingLoops bool
	// Test, if set, makes the program one test of a suite.
	Test *Test
	// Stdout and Stderr receive what the program prints; nil drops it.
	Stdout, Stderr io.Writer
}

// An Image is a loaded program with all that its states have in common. It
// grows as code and data are first reached.
type Image struct {
	Source  *load.Program
	Options Options
	types   code.Types

	library      Library
	routines     []Routine
	routineIndex map[string]int

	ByteType    *code.Type
	infos       []*TypeInfo // by type number
	standInType *TypeInfo

	functions   []*code.Function
	bySSA       map[*ssa.Function]*code.Function
	funcValues  map[*code.Function]Pointer
	methods     []*types.Func
	methodIndex map[string]int
	synthetic   map[syntheticKey]*code.Function
	sites       []*code.Site

	// version changes whenever the data of static objects may have.
	version  int
	statics  []static
	globals  map[*ssa.Global]Pointer
	texts    map[string]Pointer
	alphabet Pointer // every byte in order, for strings of length 1

	packages    map[string]*ssa.Package
	initialised map[*ssa.Package]bool
	initOrder   []*ssa.Package
	embedded    map[*ssa.Package]map[*ssa.Global][]load.EmbeddedFile
	spare       []*Machine // for initialising standard packages

	seedNeeds    []SeedNeed // that it meets, in ascending order
	givenUp      bool       // some run has found another
	unknowns     []unknown
	timers       *timerList
	startedTimer bool // some run has

	startedGoroutine bool             // likewise
	hazards          schedule.Hazards // that it meets
	offersTurns      bool             // it meets some need that is added to needsTurnAt

	concurrentFlag, unreducedFlag Pointer // see Memory.setConcurrent

	called func() token.Pos // see calledPos

	observations

	lenderTypes map[*code.Type]*code.Type // see Memory.lend

	ageType    *code.Type // once a model has made an Age
	staticAges []Pointer

	iterators    *code.Type // once a run has ranged over a map
	staticRanges []Pointer  // the iterators that were in use when the heap became static
	// otherOrderAccesses has the lines at which a loop that ends early would touch shared memory in another order.
	// A race with one has no witness until the order of that loop is chosen.
	otherOrderAccesses map[token.Pos]cause

	resultTypes []*code.Type
	levelsRun   bool // some level can change before the program ends
	bindings    []load.Binding
	boundEarly  bool // an initialiser has read one
	restart     *restart

	standing []string // assumptions that hold for as long as the compiled code does
	findings
	sharing
	chunks chunk.Store
}

// A static is an object that exists in every state.
type static struct {
	data                    []byte
	typ                     *code.Type
	readOnly                bool
	library                 bool // the standard library made it, for its own variables
	lent                    bool // see Memory.lend
	written, readUnrecorded bool // by some run; see Memory.isWritten
	used                    bool // it is a variable, and a test has come to it
	unchecked               bool // for races, as the machine keeps its own counts there, such as of looks at the clock
	heldLazy                bool // some of its bytes stand for a draw, so they differ between states

	global      *ssa.Global // if it is a variable; data is nil until first use
	describes   *TypeInfo   // if it is a type descriptor; likewise
	unknown     *Refusal    // why the variable's initialiser was abandoned
	unknownFrom int         // at which step; see initialisedSteps
	losses      []*loss     // of each initialiser that might have changed it
}

// NewImage prepares a program to be run under the given options.
func NewImage(source *load.Program, options Options) *Image {
	im := &Image{
		Source: source, Options: options, sites: []*code.Site{nil}, version: 1,
		bySSA: map[*ssa.Function]*code.Function{}, funcValues: map[*code.Function]Pointer{},
		methodIndex: map[string]int{}, synthetic: map[syntheticKey]*code.Function{},
		globals: map[*ssa.Global]Pointer{}, texts: map[string]Pointer{},
		packages: map[string]*ssa.Package{}, routineIndex: map[string]int{},
		otherOrderAccesses: map[token.Pos]cause{},
		initialised:        map[*ssa.Package]bool{},
		embedded:           map[*ssa.Package]map[*ssa.Global][]load.EmbeddedFile{},
	}
	im.findings, im.called = findings{}.cloneFindings(), sync.OnceValue(im.calledPos)
	im.meet(options.Seeds.current())
	im.levelsRun = slices.ContainsFunc(options.Levels, func(level Level) bool { return level.running() })
	for _, t := range source.Results {
		im.resultTypes = append(im.resultTypes, im.types.Of(t))
	}
	im.ByteType = im.types.Basic(types.Uint8)
	im.addStatic(static{data: []byte{}, typ: im.ByteType}) // zeroBase
	alphabet := make([]byte, 256)
	for i := range alphabet {
		alphabet[i] = byte(i)
	}
	im.alphabet = im.AddConstant(alphabet)
	for _, pkg := range source.InitOrder() {
		if !im.skips(pkg.Pkg) {
			im.initOrder = append(im.initOrder, pkg)
		}
	}
	im.library = options.Library(im)
	im.define(slices.Concat(builtins, im.library.Routines))
	return im
}

func (im *Image) addStatic(s static) Pointer {
	im.Grow()
	im.statics = append(im.statics, s)
	p := PointerTo(uint32(2*len(im.statics) - 1))
	if s.typ != nil && s.typ == im.ageType {
		im.staticAges = append(im.staticAges, p)
	}
	return p
}

func (im *Image) static(id uint32) *static { return &im.statics[id/2] }

// findStatic is static for any id. It returns an empty object if id is no static one.
func (im *Image) findStatic(id uint32) *static {
	if id&1 == 0 || int(id/2) >= len(im.statics) {
		return &noStatic
	}
	return im.static(id)
}

var noStatic static

// Types returns the table of layouts.
func (im *Image) Types() *code.Types { return &im.types }

// Global returns the address of a package-level variable.
func (im *Image) Global(global *ssa.Global) uint64 {
	if im.types.Of(global.Type()).Elem().Size == 0 {
		return uint64(zeroBase)
	}
	p, ok := im.globals[global]
	if !ok {
		p = im.addStatic(static{global: global, unchecked: global.Pkg.Pkg.Path() == Intrinsics})
		im.globals[global] = p
	}
	return uint64(p)
}

// Text returns the address of the one static copy of text.
func (im *Image) Text(text string) uint64 { return uint64(im.Intern([]byte(text))) }

func (im *Image) Intern(text []byte) Pointer {
	p, ok := im.texts[string(text)]
	if !ok {
		kept := string(text)
		p = im.AddConstant(bytesOf(kept))
		im.texts[kept] = p
	}
	return p
}

// FuncValue returns fn as a function value that captures nothing.
func (im *Image) FuncValue(fn *code.Function) uint64 {
	p, ok := im.funcValues[fn]
	if !ok {
		p = im.addStatic(static{data: le.AppendUint64(nil, uint64(fn.ID)), typ: im.types.Basic(types.Int), readOnly: true})
		im.funcValues[fn] = p
	}
	return uint64(p)
}

// site returns the numbered site at which a frame stands.
func (im *Image) site(f *Frame, calling bool) *code.Site {
	if known := f.Fn.KnownSite(f.PC, calling); known != nil {
		return known
	}
	im.Grow()
	site := f.Fn.Site(f.PC, calling)
	site.ID, im.sites = len(im.sites), append(im.sites, site)
	return site
}

// runtimeVariable returns the address of a variable of package odds/machine.
func (im *Image) runtimeVariable(name string) Pointer {
	return Pointer(im.Global(im.Package(Intrinsics).Var(name)))
}

// AddConstant returns a new static object that holds data, and cannot be written to.
func (im *Image) AddConstant(data []byte) Pointer {
	return im.addStatic(static{data: data, typ: im.ByteType, readOnly: true})
}

// Functions returns the functions that have a number so far, in its order.
func (im *Image) Functions() []*code.Function { return im.functions }

// A SeedPlan is what states must remember of generators, and which orders of goroutines must be tried.
// It starts empty, since all of it costs states or time, and grows as runs find a need. The images of
// one program share it.
type SeedPlan struct {
	mu      sync.Mutex
	needs   []SeedNeed
	lacking []string    // see lacking.go
	untied  atomic.Bool // the ties of package lazy have been in the way
}

// TryTies forgets that ties have been in the way, since with other constants they may not be.
func (p *SeedPlan) TryTies() { p.untied.Store(false) }

// A SeedNeed is one of the constants below. Each site that seeds generators has two
// more: for the history of their draws, and for a table of its seeds.
type SeedNeed uint64

const (
	NeedsGlobal  SeedNeed = iota // rand.Seed takes effect, so rand.Intn cannot go straight to a draw
	NeedsOrigins                 // of wide draws that are replayed, as they may be seeds
)

func (p *SeedPlan) current() []SeedNeed {
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(slices.Values(p.needs))
}

func (im *Image) meet(needs []SeedNeed) {
	im.seedNeeds, im.givenUp = needs, false
	im.hazards = schedule.Hazards{Releases: im.Meets(needsReleases), Lag: im.Meets(needsLag)}
	im.offersTurns = slices.ContainsFunc(needs, func(need SeedNeed) bool { return need >= needsTurnAt && need.isOfSchedules() })
}

func (im *Image) Meets(need SeedNeed) bool {
	_, found := slices.BinarySearch(im.seedNeeds, need)
	return found
}

// Renew makes an image whose run was given up fit to start again, and reports whether it could. That is so if
// all that is new concerns schedules, on which its code and its static objects do not depend.
func (im *Image) Renew(tracing bool) bool {
	needs := im.Options.Seeds.current()
	if !im.givenUp || im.restart == nil || im.restart.concurrent || im.restart.early && im.restart.traced != tracing ||
		slices.ContainsFunc(needs, func(need SeedNeed) bool { return !im.Meets(need) && !need.isOfSchedules() }) {
		return false
	}
	im.meet(needs)
	return true
}

// Require gives the run up, unless the image already meets the need. The next one meets the further needs too.
func (im *Image) Require(need SeedNeed, further ...SeedNeed) {
	if im.Meets(need) {
		return
	}
	im.Grow()
	im.givenUp = true
	plan := im.Options.Seeds
	plan.mu.Lock()
	defer plan.mu.Unlock()
	for _, need := range append([]SeedNeed{need}, further...) {
		if !slices.Contains(plan.needs, need) {
			plan.needs = append(plan.needs, need)
		}
	}
	panic(searchAgain())
}

// FixedSeeds says what becomes of a generator whose seed is constant, or has few values.
type FixedSeeds uint8

// The rules for fixed seeds.
const (
	NotedSeeds FixedSeeds = iota // it runs as written, with a note
	RealSeeds                    // it runs as written
	IdealSeeds
)

// NoteFixedSeed notes that the user's line has given a generator a fixed seed.
func (m *Memory) NoteFixedSeed() {
	if im := m.image; im.fixedSeed == "" {
		im.Grow()
		im.fixedSeed = m.Where()
	}
}
