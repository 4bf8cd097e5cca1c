// Package gospace is the [spec.Space] of a model that is written in Go.
//
// A state is a Go value, which package codec saves as bytes, and the call that awaits its reply, if any.
// Its moves come from running the guards and effects of each action on a copy of that value.
package gospace
