package golang

import (
	"fmt"
	"slices"
	"sync"

	"github.com/odds/odds/internal/golang/load"
	"github.com/odds/odds/internal/golang/machine"
)

// An imagePool passes images from one test of a suite to the next, with their compiled code and
// their initialised variables. Most tests take less time than it takes to make those.
type imagePool struct {
	mu   sync.Mutex
	idle []pooledImage // the latest last
}

type pooledImage struct {
	image *machine.Image
	key   string
}

// imageKey has all the rules that may differ within a suite and shape an image.
func imageKey(rules machine.Options) string {
	test := rules.Test
	return fmt.Sprint(rules.Seeds.OfImages(), rules.Clock, rules.Leaks, rules.MapOrder, rules.EveryOrder, rules.ListedResults, rules.OneRun,
		rules.Replays, rules.Stdout != nil, rules.Ticks, test.Short, test.Verbose, test.Processors)
}

// borrowImage returns an image for the program alone, until returnImages.
func (p *Program) borrowImage(rules machine.Options) *machine.Image {
	key := imageKey(rules)
	image := p.pool.take(p.source, key)
	if image == nil {
		image = machine.NewImage(p.source, rules)
	} else {
		image.Reassign(rules)
	}
	p.borrowed = append(p.borrowed, pooledImage{image, key})
	return image
}

func (pool *imagePool) take(source *load.Program, key string) *machine.Image {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	i := slices.IndexFunc(pool.idle, func(idle pooledImage) bool { return idle.image.Source == source && idle.key == key })
	if i < 0 {
		return nil
	}
	image := pool.idle[i].image
	pool.idle = slices.Delete(pool.idle, i, i+1)
	return image
}

func (p *Program) returnImages() {
	const mostIdle = 24
	p.latest, p.latestKey = nil, ""
	p.pool.mu.Lock()
	defer p.pool.mu.Unlock()
	for _, borrowed := range p.borrowed {
		if borrowed.image.Reassignable() {
			p.pool.idle = append(p.pool.idle, borrowed)
		}
	}
	p.pool.idle, p.borrowed = slices.Delete(p.pool.idle, 0, max(0, len(p.pool.idle)-mostIdle)), nil
}
