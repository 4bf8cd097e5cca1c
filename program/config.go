// Package program says which program to load, and how to run it once. Its types are
// the arguments of package odds.
package program

import (
	"go/constant"
	"time"

	"github.com/odds/odds/label"
)

// The limits that apply unless others are given.
const (
	DefaultSteps      = 1_000_000_000
	DefaultDepth      = 1 << 20
	DefaultAllocation = 256 << 20
	DefaultWidth      = 1 << 24
)

// DefaultLag is the usual value of [Config.Lag].
const DefaultLag = time.Millisecond

// The words of [Config.Load].
const (
	LoadAll    = "all"
	LoadNeeded = "needed"
)

// LeftOut begins the assumption that the initialisers which were not loaded would return.
const LeftOut = "the initialisers that the call cannot observe"

// Limits bound what a program may do between two states. Past one, it is
// refused. Zero means the default.
type Limits struct {
	Steps      int64 // instructions of the machine
	Depth      int   // calls in progress
	Allocation int64 // bytes in use
	Width      int64 // values of one draw to enumerate
}

// Config says which program to load, and under which rules it runs.
type Config struct {
	Target string // a folder, an import path or a .go file
	Call   string // a Go expression in the target's scope; empty runs main
	Dir    string // the working folder; empty means the process's

	Tags  []string // build tags
	Env   []string // the program's whole environment, each KEY=VALUE
	Stubs []string // each FUNC=EXPR
	Skip  []string // packages whose functions do nothing
	// Load says how much of the program to load and initialise. It may have LoadAll, LoadNeeded, or names such as
	// PATH.NAME, which are loaded along with what is needed. If it is empty, only what is needed of a large program is.
	Load []string
	// A generator whose seed is constant, or has few values, runs as written, with
	// a note. RealSeeds asks for that, so there is no note. IdealSeeds makes it ideal.
	RealSeeds, IdealSeeds bool
	// Clock is when the program starts. If it is zero, a result that depends on that is refused.
	Clock time.Time
	// Lag is the longest timer or sleep that may end while a goroutine can still run, since real code takes time.
	// Zero means DefaultLag, and a negative one means none.
	Lag time.Duration
	// Ticks makes each reading of the clock take a nanosecond, so that no two are equal.
	Ticks bool
	// EveryOrder tries all orders of goroutines, even those that are known to come to the same. It is for testing odds.
	EveryOrder bool
	// VirtualIO gives the program files, pipes and loopback connections in memory, in place of a refusal. It starts in
	// the target's folder, and can read the files of that module. It still makes no system call, and changes nothing outside.
	VirtualIO bool

	Limits Limits

	Labels, Rewards []label.Spec
	Constants       []Constant
}

// A Constant is an untyped Go constant that the call, specs and stubs can use.
type Constant struct {
	Name  string
	Value constant.Value
}
