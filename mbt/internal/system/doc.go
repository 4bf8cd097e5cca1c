// Package system fits a model to the engine: it is a transition system for liveness, or the Markov
// chain of a random test, with labels and variables that properties can name.
package system
