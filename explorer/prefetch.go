//go:build amd64 || arm64

package explorer

// prefetch starts to bring buckets into the cache. Unlike a load, it does not
// wait. Asked for together, their addresses are translated side by side.
//
//go:noescape
func prefetch(buckets *[prefetchSteps]*bucket)
