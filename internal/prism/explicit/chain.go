// Package explicit reads a Markov chain from PRISM's explicit files, or from
// jpf-probabilistic's.
package explicit

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/logic/number"
	"github.com/odds/odds/label"
)

// A Chain is what a .tra file and its siblings say. It never changes.
type Chain struct {
	file        string
	first       int // the files' number for state 0: -1 in jpf-probabilistic's
	rowStart    []int32
	transitions []transition
	rows        []number.Distribution // nil for a state with no row
	actions     []string

	variables []label.Variable
	columns   map[string]int
	tuples    []int // by state, an offset into values; nil without a .sta file
	values    []int64

	labels     []string
	labelled   map[string][]int32 // ascending
	structures []*structure
	notes      []string
}

// siblings finds the files that go with a .tra file.
type siblings struct {
	base     string
	capitals bool
	readFile func(name string) ([]byte, error)
}

// find prefers a suffix in the case of the .tra file's own. One in the other case
// serves too, unless it has its own .tra file.
func (s siblings) find(suffix string) (name string, data []byte, err error) {
	usual, other := strings.ToLower, strings.ToUpper
	if s.capitals {
		usual, other = other, usual
	}
	name = s.base + usual(suffix)
	data, err = s.readFile(name)
	if errors.Is(err, fs.ErrNotExist) && s.exists(other(suffix)) && !s.exists(other(".tra")) {
		name = s.base + other(suffix)
		data, err = s.readFile(name)
	}
	return name, data, err
}

func (s siblings) exists(suffix string) bool {
	_, err := s.readFile(s.base + suffix)
	return !errors.Is(err, fs.ErrNotExist)
}

// read parses a sibling, and reports whether there is one.
func (s siblings) read(suffix string, parse func(*reader) error) (bool, error) {
	name, data, err := s.find(suffix)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return true, err
	}
	return true, parse(newReader(name, data))
}

func (s siblings) has(suffix string) bool {
	_, _, err := s.find(suffix)
	return !errors.Is(err, fs.ErrNotExist)
}

// Read reads the .tra file at path, and whichever of its siblings exist.
func Read(path string, readFile func(name string) ([]byte, error)) (*Chain, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	c := &Chain{file: path, columns: map[string]int{}, labelled: map[string][]int32{}}
	if err := c.readTransitions(newReader(path, data)); err != nil {
		return nil, err
	}
	extension := filepath.Ext(path)
	files := siblings{strings.TrimSuffix(path, extension), extension == ".TRA", readFile}
	if found, err := files.read(".sta", c.readStates); err != nil {
		return nil, err
	} else if !found {
		c.variables, c.columns["x"] = []label.Variable{{Name: "x", Kind: label.Int}}, 0
	}
	if _, err := files.read(".lab", c.readLabels); err != nil {
		return nil, err
	}
	if c.labelled[label.Init] == nil {
		c.labelled[label.Init] = []int32{0}
	}
	if !slices.Contains(c.labels, label.Deadlock) {
		c.labels = append(c.labels, label.Deadlock)
	}
	if err := c.readStructures(files); err != nil {
		return nil, err
	}
	return c, nil
}

// readStructures reads m.srew and m.trew, or else m1.srew, m1.trew, m2.srew and
// so on. Those that have a .tra file of their own are another chain's.
func (c *Chain) readStructures(files siblings) error {
	found, err := c.readStructure(files, "")
	if found {
		if !files.has("1.tra") && (files.has("1.srew") || files.has("1.trew")) {
			c.notes = append(c.notes, fmt.Sprintf("%s: its numbered reward files are ignored, since it has one without a number", c.file))
		}
		return err
	}
	for n, more := 1, true; more && err == nil && !files.has(strconv.Itoa(n)+".tra"); n++ {
		more, err = c.readStructure(files, strconv.Itoa(n))
	}
	return err
}

func (c *Chain) readStructure(files siblings, infix string) (found bool, err error) {
	s := &structure{}
	states, err := files.read(infix+".srew", func(r *reader) error { return c.readStateRewards(r, s) })
	if err != nil {
		return true, err
	}
	transitions, err := files.read(infix+".trew", func(r *reader) error { return c.readTransitionRewards(r, s) })
	if err != nil || !states && !transitions {
		return transitions, err
	}
	if s.name != "" && slices.ContainsFunc(c.structures, func(other *structure) bool { return other.name == s.name }) {
		return true, fmt.Errorf("%s: two of its reward structures are named %q", c.file, s.name)
	}
	c.structures = append(c.structures, s)
	return true, nil
}

// States returns how many states there are.
func (c *Chain) States() int { return len(c.rowStart) - 1 }

func (c *Chain) row(state int) []transition {
	return c.transitions[c.rowStart[state]:c.rowStart[state+1]]
}

// Rewards calls visit for each reward structure. Its name may be empty.
func (c *Chain) Rewards(visit func(name string, states, transitions bool)) {
	for _, s := range c.structures {
		visit(s.name, len(s.states) > 0, len(s.transitions) > 0)
	}
}
