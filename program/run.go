package program

import (
	"io"

	"github.com/odds/odds/internal/outcome"
)

// An Execution describes a single run.
type Execution struct {
	Seed uint64
	// Draws, unless nil, lists the values that the draws return, in place of Seed.
	Draws []string
	// ThenSeed goes on from Seed once Draws has run out.
	ThenSeed       bool
	Stdout, Stderr io.Writer // nil drops what the program prints
	// MapOrder is [Ascending], [Descending] or [Runtime]. By default the order of a map comes from
	// Seed or Draws, and is ascending where Draws says nothing of it.
	MapOrder string
	// DescendingMaps is a MapOrder of Descending.
	DescendingMaps bool
	// Detail asks for the outcome with its types, its quotes and what its pointers
	// point to, as a report shows values that would print alike.
	Detail bool
	// Leaks lets other goroutines go on after the call has returned, to see whether any is blocked for ever.
	Leaks bool
	// IgnoreRaces goes on past a data race, and makes the accesses in the order of this run.
	IgnoreRaces bool
}

// Loop may stand once among the draws. The values after it must lead back to the state before them,
// and the run then stops, since they could repeat for ever.
const Loop = "loop"

// The orders that can be given for ranges over maps.
const (
	Ascending  = "ascending"  // of keys
	Descending = "descending" // of keys
	Runtime    = "runtime"    // drawn as Go's runtime draws it, for a map of up to eight keys
)

// An Ending is how a single run ended.
type Ending struct {
	Outcome     string
	Status      int    // that the program would exit with
	Where       string // the file and line of a panic
	Assumptions []string
	// Blocked lists the goroutines that wait for ever, in a deadlock or a leak.
	Blocked []Blocked
}

// Blocked is a goroutine that waits for ever.
type Blocked struct {
	Goroutine int    // 1 is the main one
	Where     string // file:line, or empty if it is in none of the user's functions
}

// NeverReturns is the outcome of a run that does not end.
const NeverReturns = outcome.NeverReturns
