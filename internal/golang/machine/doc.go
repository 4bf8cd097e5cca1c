// Package machine is an interpreter for Go whose state can be saved as bytes. It runs the
// register code of package code, and stops wherever the program draws or chooses. Two
// saved states are equal exactly when the states are equal up to addresses.
//
// It makes no system call for the program: a function runs only if it has Go
// source or a [Routine].
//
// # Running a program
//
// [Machine.Start] or [Machine.Restore] gives a machine a state, and [Machine.Run] runs it to
// the next [Stop]. At a [Branch] the caller saves the state with [Machine.Save]. For each part
// it then restores that, calls [Machine.Choose], and runs on. With a [Sampler] the machine never
// branches, and makes a single run.
//
// [Machine.Hold] and [Machine.Rewind] spare decoding the state for each part (snapshot.go), and [Machine.RunPart]
// is quicker still where it applies (parts.go).
//
// # Parts
//
//	Image       what all states share: code, types, and static objects   image.go, link.go, share.go
//	Machine     one state, and the loop that runs it                     machine.go, exec.go, step.go
//	  Memory    what instructions read and write                         memory.go, lazy.go
//	    thread  the calls in progress, with their registers              thread.go, panics.go
//	    heap    objects, and copies of the static ones that changed      heap.go, collect.go, collector.go
//	      pager large objects, by pages                                  pages.go
//	  saver     writes a [State], which restorer reads                   save.go, restore.go, state.go
//	  observer  labels, watched variables and rewards                    events.go, levels.go
//	            and sums that are paid, and not kept                     counters.go
//	  formatter prints the outcome                                       ending.go, format.go, detail.go
//
// The packages below this one know nothing of it. Package arith does arithmetic, package
// chunk stores once what many states have in common, and package watchdog counts steps and
// finds a run that never ends.
//
// A function is compiled when it is first called, and a standard package is initialised
// when it is first used, straight into the image. Once the program's own initialisers have run,
// the heap becomes static too, and a state holds only what differs. An initialiser that cannot
// be modelled is given up (abandon.go).
//
// # Instructions
//
// One loop, in exec.go, dispatches on concrete words, and leaves what is rare to step.go.
// While a state holds a lazy draw, lazystep.go looks at each instruction first, except in
// calls that hold none (concretestep.go). What is too large for an instruction, such as
// append, is a built-in routine.
//
// An instruction that cannot go on panics before it has changed anything: with a panic of
// the program's, with a [Refusal], or with a lazy draw that must be split. The machine
// catches that, adds the user's line, and can run the instruction again in each part of the split.
// So the heap and package arith need not know who called them.
//
// # Maps
//
// A loop over a map (ranges.go) has its order chosen, unless that cannot matter (maporder.go). To find out, the machine
// rehearses the loop (rehearsal.go, footprint.go), and proves that (proof.go) or tries a few orders (trials.go, aftermath.go).
// What depends on the order cannot be read (doubts.go, sorts.go).
//
// # The library
//
// The routines that model the standard library are in package library, which [Options] hands
// in as a [Library]. They see the machine only through a [Call]:
//
//	operands   Int, String, Slice, Integer, ..., and Give, GiveInt, GiveLazy, ... for the result
//	memory     Read, Load, Writable, Copy, Allocate, Map, Held, Equal; Tagged, Concrete and Space for lazy bytes
//	chance     Draw, DrawFloat, DrawWeighted, Unknown
//	choice     Choice
//	the stack  Frames, UserDepth, Caller, LibraryEntry, NativeStack
//	the image  Image, for the source, the options, functions and types
//	giving up  [Refuse], [PanicRuntime] and their kin; Assume lists an assumption
//
// # Goroutines
//
// A Memory has one thread, by value, and instructions and routines use only that. To run another
// is to swap the two values (goroutines.go). A program with one goroutine has no list of them, and pays nothing.
//
// The models call machine.Await before each operation that goroutines share. That parks the goroutine, and
// the scheduler gives one the turn or stops at a [Branch] (scheduler.go). Most steps are taken at once
// (reduction.go, package schedule), unless a label could show them (visibility.go).
// The queues of channels are kept by routines (channels.go).
//
// While there are several goroutines, each access that they could share is checked for a data race
// (races.go, atomics.go, package race). A state numbers its goroutines by what they hold (savegoroutines.go).
package machine
