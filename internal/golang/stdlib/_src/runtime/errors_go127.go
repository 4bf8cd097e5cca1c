//go:build go1.27

package runtime

func (*PanicNilError) Error() string { return "runtime error: panic called with nil argument" }
