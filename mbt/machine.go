package mbt

import "github.com/odds/odds/mbt/internal/bspace"

// MachineOptions say how a B machine is to be a model. By default each operation is an input.
//
//	Constants   a text in B for a constant, for MININT or MAXINT, or for the size of a deferred set
//	Outputs     the operations that the system calls; the event has their parameters and their results
//	Hidden      the operations that it calls unseen
//	Optional    those of Outputs and Hidden that it may put off for ever
//	Ignored     the operations that are never called
//	Guards      a further guard for an operation: a predicate, which may mention its parameters
type MachineOptions = bspace.Options

// A MachineState is a state of a B machine, as a label or an invariant sees it. While a reply is
// awaited, it is the state before the call.
//
// Its method Holds evaluates a predicate in B. One that is wrong, or undefined, is a mistake in the
// model. String writes the variables with their values.
type MachineState = bspace.State

// LoadMachine reads a machine in classical B as a model; docs/b.md describes that. It may be given
// more labels and invariants, but no actions.
func LoadMachine(file string, options MachineOptions) (*Model[MachineState], error) {
	m := new(Model[MachineState])
	if err := bspace.Load(&m.definition, file, options); err != nil {
		return nil, err
	}
	return m, nil
}
