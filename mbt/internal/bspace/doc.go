// Package bspace is the [spec.Space] of a machine in classical B.
//
// [Load] makes an action of each operation. Package internal/b/eval finds the states and the calls.
package bspace
