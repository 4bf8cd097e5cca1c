package mbt

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// A modelFault is a mistake that shows only when a model's own functions run. It
// travels as a panic, as those functions' mistakes do, up to the nearest catch.
type modelFault struct{ error }

// catch, when deferred, turns a modelFault into an error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case modelFault:
		*err = cause.error
	default:
		panic(cause)
	}
}

// packagePrefix begins the name of each function of this package.
const packagePrefix = "github.com/odds/odds/mbt."

// panicSite names the user's line of the panic in progress, as " at file:line".
func panicSite() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, packagePrefix) && !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", filepath.Base(frame.File), frame.Line)
		}
		if !more {
			return ""
		}
	}
}
