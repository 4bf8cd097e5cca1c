// Package metrics reaches the outside world, as a monitoring library does.
package metrics

import (
	"context"
	"os"
)

var Default = NewRegistry()

type Registry struct{ host []byte }

type Counter interface{ Add(n int) error }

func NewRegistry() *Registry {
	host, _ := os.ReadFile("hostname")
	return &Registry{host}
}

func (r *Registry) Counter(name string) Counter { panic(name) }

func Span(ctx context.Context) (context.Context, func()) {
	go func() {}()
	return ctx, nil
}
