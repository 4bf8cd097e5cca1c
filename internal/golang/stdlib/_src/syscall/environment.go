package syscall

import "odds/machine"

func init() {}

func Exit(code int)    { machine.Exit(code) }
func Getpagesize() int { return machine.PageSize() }

// Go's runtime follows changes to GODEBUG.

func runtimeSetenv(key, value string) {
	if key == "GODEBUG" {
		machine.SetGodebug(value)
	}
}

func runtimeUnsetenv(key string) { runtimeSetenv(key, "") }

func runtimeClearenv(env map[string]int) {
	if _, ok := env["GODEBUG"]; ok {
		machine.SetGodebug("")
	}
}
