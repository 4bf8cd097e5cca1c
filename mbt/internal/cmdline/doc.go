// Package cmdline has those commands of a model's program that need no running system: scenarios,
// check, export and liveness. The commands test and replay set the tester's own options, so they are in
// package mbt, and take from here the flags that they share.
package cmdline
