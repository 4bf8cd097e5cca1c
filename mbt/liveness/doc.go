// Package liveness checks and monitors properties such as "a result comes again
// and again", on a system whose actions have names.
//
// No finite test refutes such a property, and an unlucky run of a sound system
// often breaks it. So the useful question is whether it holds within fairness:
// whatever has happened so far, some continuation still satisfies it. A prefix
// after which none does is finite, and a test can meet it.
//
//	behaviour, err := liveness.Explore(ctx, model, liveness.Options{})
//	result, err := behaviour.Check(ctx, "G F result")
//	monitor, err := behaviour.Monitor(ctx, "G F result")
//
// [Behaviour.Check] decides the property for the model. A [Monitor] watches a
// running system or a recorded trace, and fails it at the first action that
// leaves the model no way to satisfy the property. An [Abstraction] hides and
// renames actions for both.
//
// Only sequences of actions count. Probabilities play no part, and a prefix that
// may lead to several states can be extended if it can from any of them.
//
// docs/liveness.md has the syntax and the limits.
package liveness
