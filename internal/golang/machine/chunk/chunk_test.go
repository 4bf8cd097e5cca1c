package chunk_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/odds/odds/internal/golang/machine/chunk"
)

func TestEqualChunksHaveOneNameOnEveryGoroutine(t *testing.T) {
	const count = 20_000
	text := func(i int) []byte { return []byte("chunk " + strconv.Itoa(i)) }
	store, names := new(chunk.Store), make([][count]chunk.Name, 4)
	var group sync.WaitGroup
	for worker := range names {
		group.Go(func() {
			cache := chunk.Cache{Store: store}
			for _, i := range rand.Perm(count) {
				names[worker][i] = cache.Name(text(i))
			}
		})
	}
	group.Wait()
	cache := chunk.Cache{Store: store}
	for i, name := range names[0] {
		if name == chunk.None || !bytes.Equal(cache.Bytes(name), text(i)) {
			t.Fatalf("%q has the name %d", text(i), name)
		}
	}
	if len(slices.Compact(names)) != 1 {
		t.Error("the goroutines disagree on a name")
	}
}

func TestAChunkIsACopy(t *testing.T) {
	cache, data := chunk.Cache{Store: new(chunk.Store)}, []byte("before")
	name := cache.Name(data)
	copy(data, "after!")
	if got := string(cache.Bytes(name)); got != "before" {
		t.Errorf("the chunk now reads %q", got)
	}
}

func TestUnfoldUndoesFold(t *testing.T) {
	cache, random := chunk.Cache{Store: new(chunk.Store)}, rand.NewChaCha8([32]byte{})
	for _, length := range []int{5, 64, 1024, 1025, 300_000} {
		noise := make([]byte, length)
		_, _ = random.Read(noise)
		for _, data := range [][]byte{noise, make([]byte, length)} {
			folded := cache.Fold(slices.Clone(data))
			if len(folded) != chunk.NameSize+1 || !bytes.Equal(cache.Unfold(folded), data) {
				t.Errorf("%d bytes fold to %x, which does not give them back", length, folded)
			}
			if again := cache.Fold(slices.Clone(data)); !bytes.Equal(again, folded) {
				t.Errorf("%d bytes fold to %x, and then to %x", length, folded, again)
			}
		}
	}
}
