package odds

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/label"
)

// A prismWalker samples a PRISM model, one transition at a time.
type prismWalker struct {
	prismSystem
	ctx                context.Context
	start, state, next []byte
	absorbing          map[string]bool // of states that have led to themselves
	firstNotes         []string
	ownUnexplored      bool
}

func (p *prismTarget) walker(ctx context.Context, v view, _ bool, steps int64) (walker, error) {
	if steps != DefaultRunSteps {
		return nil, fmt.Errorf("%w; see --max-length", goOnly("--max-steps", p.config.Target))
	}
	system, err := p.compile(v.rewards)
	if err != nil {
		return nil, err
	}
	start, err := system.Start()
	if err != nil {
		return nil, err
	}
	w := &prismWalker{prismSystem: prismSystem{System: system}, ctx: ctx, start: bytes.Clone(start), absorbing: map[string]bool{}}
	w.firstNotes, w.ownUnexplored = system.Notes(), slices.Contains(system.Labels(), label.Unexplored)
	return w, nil
}

func (p *prismTarget) identity() (map[string]string, error) {
	files, err := p.files()
	if err != nil {
		return nil, err
	}
	hashes := map[string][sha256.Size]byte{}
	for suffix, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		hashes[suffix] = sha256.Sum256(text)
	}
	return map[string]string{"the source": fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, hashes))), "--const": constantsIdentity(p.config.Constants)}, nil
}

// Notes leaves out those on the states that this one worker happens to have met.
func (w *prismWalker) Notes() []string { return w.firstNotes }

func (w *prismWalker) Holds(name string, state []byte) bool {
	return (name != label.Unexplored || w.ownUnexplored) && w.System.Holds(name, state)
}

func (w *prismWalker) walk(random *rand.Rand, v visitor) (err error) {
	const betweenPolls = 1 << 10
	var paid []*big.Rat
	w.state = append(w.state[:0], w.start...)
	for steps := 1; v.visit(w.state, paid); steps++ {
		if steps%betweenPolls == 0 && w.ctx.Err() != nil {
			return w.ctx.Err()
		}
		if w.next, paid, err = w.Sample(w.next[:0], w.state, random); err != nil {
			return err
		}
		if bytes.Equal(w.state, w.next) {
			absorbing, known := w.absorbing[string(w.state)]
			if !known {
				paid = copyAmounts(paid) // expanding overwrites them
				if absorbing, err = w.absorbs(w.state); err != nil {
					return err
				}
			}
			if absorbing {
				v.stay(w.state, paid)
				break
			}
		}
		w.state, w.next = w.next, w.state
	}
	return w.Err()
}

func copyAmounts(amounts []*big.Rat) []*big.Rat {
	copies := make([]*big.Rat, len(amounts))
	for i, amount := range amounts {
		if amount != nil {
			copies[i] = new(big.Rat).Set(amount)
		}
	}
	return copies
}

// absorbs finds out whether a state has one transition only, to itself.
func (w *prismWalker) absorbs(state []byte) (bool, error) {
	const mostRemembered = 1 << 16
	graph, err := explorer.Explore(w.ctx, rootedSystem{w.System, state}, explorer.Options{MaxStates: 1})
	if err = cmp.Or(err, w.ctx.Err()); err != nil {
		return false, err
	}
	if len(w.absorbing) == mostRemembered {
		clear(w.absorbing)
	}
	absorbing := graph.Stopped() == nil && graph.Len() == 1 && graph.Transitions() == 1
	w.absorbing[string(state)] = absorbing
	return absorbing, nil
}

// A rootedSystem starts in another state.
type rootedSystem struct {
	explorer.System
	root []byte
}

func (s rootedSystem) Initial(out *explorer.Successors) error {
	out.Add(s.root, 1, 1)
	return nil
}
