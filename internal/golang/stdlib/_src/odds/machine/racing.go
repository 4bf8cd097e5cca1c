package machine

// Racing counts the functions that Go has started in goroutines of their own, and that
// the machine runs only when the program next waits.
var Racing int

// synchronisesUser reports whether the user's code called sync, sync/atomic or a channel.
func synchronisesUser() bool

// Synchronise comes before an operation by which the program could tell whether such a
// function has run yet.
func Synchronise() {
	if Racing > 0 && !firing && synchronisesUser() {
		Refuse("the program races with the function that it gave to context.AfterFunc, which Go runs in a goroutine of its own",
			"wait for that function first, on a channel or a sync.WaitGroup")
	}
}
