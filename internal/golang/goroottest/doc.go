// Package goroottest runs Go's own test programs, from GOROOT/test, under
// `odds run`. It holds nothing but that test.
//
//	go test ./internal/golang/goroottest                      # a quick sample
//	go test ./internal/golang/goroottest -all -v -timeout 1h  # every program
//
// A toolchain that GOTOOLCHAIN downloads has no test folder, so -dir names one.
package goroottest
