// Package service cannot be modelled until its world is cut off.
package service

import (
	"context"
	"math/rand/v2"
	"os"

	"github.com/odds/odds/internal/golang/testdata/world/metrics"
)

func send(path string) error { return os.Remove(path) }

func Fetch(tries int) bool {
	for range tries {
		if send("") == nil {
			return true
		}
	}
	return false
}

type Client struct{ base int }

func (c *Client) Size(key string) int {
	data, _ := os.ReadFile(key)
	return len(data)
}

func Sizes() int {
	var sizer interface{ Size(string) int } = &Client{10}
	bound := (&Client{100}).Size
	return sizer.Size("ab") + bound("c")
}

func stored[T any](fallback T) T {
	if _, err := os.Stat(""); err != nil {
		panic(err)
	}
	return fallback
}

func Stored() int { return stored(4) + len(stored("abc")) }

var picks = metrics.Default.Counter("picks")

type key struct{}

func Pick() int {
	ctx, end := metrics.Span(context.WithValue(context.Background(), key{}, 5))
	defer end()
	if err := picks.Add(1); err != nil {
		panic(err)
	}
	return ctx.Value(key{}).(int) + rand.IntN(2)
}

func Unrelated() int { return rand.IntN(2) }

func Counted() error { return picks.Add(1) }

func Mode() string { return os.Getenv("MODE") + "/" + os.Getenv("PATH") + "/" + build }
