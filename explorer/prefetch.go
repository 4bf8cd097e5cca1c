//go:build amd64 || arm64

package explorer

// prefetch starts to bring b into the cache. Unlike a load, it does not wait.
//
//go:noescape
func prefetch(b *bucket)
