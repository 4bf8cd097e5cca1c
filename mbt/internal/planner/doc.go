// Package planner chooses scenarios of a model, and reads and writes them.
//
// It explores the model as a Markov chain, turns a criterion into goals, and has the engine's package
// scenario find paths to them. A [Rehearsal], which the tester supplies, puts each path into steps.
package planner
