//go:build !amd64 && !arm64

package explorer

func prefetch(*[lead]*bucket) {}
