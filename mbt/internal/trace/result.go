package trace

// A Result is the verdict on a recorded trace.
type Result struct {
	// Actions counts those that were read, up to the failure if there is one.
	Actions int
	// Failure gives the line of the first action that the model does not allow, and why. It is empty for a pass.
	Failure string
	// Notes names each rule at level Should that was broken.
	Notes []string
}
