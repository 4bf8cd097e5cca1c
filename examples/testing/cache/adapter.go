package cache

import (
	"math/rand/v2"

	"github.com/odds/odds/mbt"
)

// Adapter gives each test a new Cache.
func Adapter(seed uint64, fault string) mbt.Adapter {
	random := rand.New(rand.NewPCG(seed, 1))
	return mbt.Func(func() func(mbt.Event) []mbt.Event {
		c := New(random, fault)
		return func(input mbt.Event) []mbt.Event {
			switch key := input.Text("key"); input.Action {
			case "put":
				if evicted := c.Put(key, input.Int("value")); evicted != "" {
					return mbt.Reply("evicted", mbt.With("key", evicted))
				}
				return mbt.Reply("stored")
			case "get":
				if value, ok := c.Get(key); ok {
					return mbt.Reply("hit", mbt.With("value", value))
				}
				return mbt.Reply("miss")
			default:
				c.Delete(key)
				return nil
			}
		}
	})
}
