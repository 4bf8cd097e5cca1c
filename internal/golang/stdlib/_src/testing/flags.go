package testing

import "odds/machine"

// A helper in a test file runs as under go test with no flags.

func Short() bool   { return false }
func Verbose() bool { return false }
func Testing() bool { return machine.IsTest() }
