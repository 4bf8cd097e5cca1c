package chainfile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/show"
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	separators = regexp.MustCompile(`[^A-Za-z0-9]+`)
	// keywords are reserved in PRISM's language, even between quotes.
	keywords = strings.Fields(`A bool C clock const ctmc ctmdp double dtmc E endinit endinvariant endmodule endobservables endrewards
		endsystem F false filter formula func G global I init int invariant label lts max mdp min module nondeterministic observable
		observables of P Pmax Pmin pomdp popta prob probabilistic pta R rate rewards Rmax Rmaxmax Rmaxmin Rmin Rminmax Rminmin
		S stochastic system true U W X array maxmax maxmin minmax minmin Pmaxmax Pmaxmin Pminmax Pminmin`)
)

// Names hands out distinct identifiers that PRISM can read. The zero value is
// ready to use.
type Names struct{ taken map[string]bool }

// Reserve keeps Make from returning name.
func (n *Names) Reserve(name string) {
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	n.taken[name] = true
}

// Make returns a new identifier that is as near to text as it can be.
func (n *Names) Make(text string) string {
	const longest = 60
	stem := text
	if !identifier.MatchString(stem) {
		stem = strings.Trim(separators.ReplaceAllString(text, "_"), "_")
		stem = stem[:min(len(stem), longest)]
	}
	if !identifier.MatchString(stem) || slices.Contains(keywords, stem) {
		stem = "_" + stem
	}
	name := stem
	for i := 2; n.taken[name]; i++ {
		name = stem + "__" + strconv.Itoa(i)
	}
	n.Reserve(name)
	return name
}

// MakeAll is Make for several texts. Those that can stay as they are come first,
// so that no other takes their names.
func (n *Names) MakeAll(texts []string) []string {
	names := make([]string, len(texts))
	for i, text := range texts {
		if identifier.MatchString(text) && !slices.Contains(keywords, text) && !n.taken[text] {
			names[i] = n.Make(text)
		}
	}
	for i, text := range texts {
		if names[i] == "" {
			names[i] = n.Make(text)
		}
	}
	return names
}

// plain is [show.Printable], but writes empty text as "".
func plain(text string) string { return cmp.Or(show.Printable(text), `""`) }
