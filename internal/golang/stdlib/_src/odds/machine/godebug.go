package machine

// Godebug returns the value of a GODEBUG setting, or "" if it has none.
func Godebug(name string) string

// changedGodebug is nil until the program changes GODEBUG in its environment.
var changedGodebug *string

// SetGodebug is told the new value of GODEBUG.
func SetGodebug(value string) {
	checkStartupSettings(value)
	changedGodebug = &value
}

func checkStartupSettings(value string)

// A nilPanic unwinds the stack for panic(nil) under panicnil=1. Its text is what
// Go prints if nothing recovers. Only in this package does recover return it.
type nilPanic string
