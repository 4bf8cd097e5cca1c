package huge

import (
	"context"
	"unsafe"
)

type guardKey struct{}

// WithGuard makes Afford tell guard of the bytes that are about to be allocated.
// A guard that cannot spare them ends ctx before it returns.
func WithGuard(ctx context.Context, guard func(bytes int64)) context.Context {
	return context.WithValue(ctx, guardKey{}, guard)
}

// Afford comes before a step that needs about that many bytes, and returns ctx's
// error if it must not be taken. Watching the heap would find out too late.
func Afford(ctx context.Context, bytes int64) error {
	const negligible = 1 << 20
	if bytes <= negligible {
		return nil
	}
	if guard, ok := ctx.Value(guardKey{}).(func(int64)); ok {
		guard(bytes)
	}
	return ctx.Err()
}

// Bytes returns the size of an array.
func Bytes[T any](length int) int64 { return int64(length) * int64(unsafe.Sizeof(*new(T))) }

// AffordAppend is Afford before a few items are appended to a slice, which may copy it.
func AffordAppend[T any](ctx context.Context, items []T) error {
	const few = 8
	if len(items)+few < cap(items) {
		return nil
	}
	return Afford(ctx, Bytes[T](len(items)+len(items)/4))
}
