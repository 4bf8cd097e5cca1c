// Package event has what a model and a system say to each other: events, their values, the steps of a
// test, and the rules that a step may break. It knows no model.
//
// Package mbt gives its users these types by aliases. So whatever only the tester needs is a
// function here, and not a method.
package event
