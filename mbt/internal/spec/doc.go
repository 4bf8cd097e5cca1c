// Package spec is a model as the tester sees it, whatever its language.
//
// A [Definition] lists the actions and the labels, and its [Space] gives the states and their moves.
// Packages gospace and bspace each implement one. All else that uses a model needs only this package.
package spec
