package spec

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A Fault is a mistake that shows only when a model's own functions run. It
// travels as a panic, as those functions' mistakes do, up to the nearest Catch.
type Fault struct{ Err error }

// Catch, when deferred, turns a Fault into an error.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Fault:
		*err = cause.Err
	default:
		panic(cause)
	}
}

// OwnPath is that of package mbt.
const OwnPath = "github.com/odds/odds/mbt"

// IsOwn reports whether a function, by its full name, is the tester's and not the user's.
func IsOwn(function string) bool {
	return strings.HasPrefix(function, OwnPath+".") || strings.HasPrefix(function, OwnPath+"/internal/")
}

// PanicSite names the user's line of the panic in progress, as " at file:line".
func PanicSite() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for {
		frame, more := frames.Next()
		if !IsOwn(frame.Function) && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", filepath.Base(frame.File), frame.Line)
		}
		if !more {
			return ""
		}
	}
}
