package chainfile

import (
	"bufio"
	"math/big"
	"strconv"
	"strings"
)

func (w *writer) planDot() error {
	w.add(".dot", w.writeDot)
	w.Command = []string{"dot", "-Tsvg", "-O", w.argument(".dot")}
	return nil
}

// short writes a fraction, or a decimal where that is shorter to read.
func (w *writer) short(x *big.Rat) string {
	if text := x.RatString(); w.Exact || len(text) <= significant {
		return text
	}
	return decimal(rounded(x, significant))
}

func (w *writer) writeDot(out *bufio.Writer) {
	printf(out, "digraph chain {\n\tnode [shape=box, style=rounded];\n")
	r := w.newRow(func(row []*big.Rat) []string { return each(row, w.short) })
	for state := range w.states() {
		r.load(state)
		lines, style := []string{strconv.Itoa(state)}, ""
		if w.Describe != nil {
			lines = append(lines, w.Describe(state)...)
		}
		for _, reward := range w.Rewards {
			if amount := w.inState(reward, state); amount != nil {
				lines = append(lines, reward.Name+" +"+w.short(amount))
			}
		}
		if w.Labels[0].States.Has(state) {
			style = ", penwidth=2"
		}
		if len(r.edges) == 0 { // a drawing can show that nothing is known
			printf(out, "\t%d [label=%s%s, style=\"rounded,dashed\"];\n", state, dotString(lines), style)
			continue
		}
		printf(out, "\t%d [label=%s%s];\n", state, dotString(lines), style)
		for entry, text := range r.probabilities() {
			target, lines := int(r.targets[entry]), []string{text}
			for _, reward := range w.Rewards {
				if amount := w.pay(r, reward, r.merged(entry)); amount != nil {
					lines = append(lines, reward.Name+" +"+w.short(amount))
				}
			}
			if w.Explain != nil {
				lines = append(lines, w.Explain(state, target)...)
			}
			printf(out, "\t%d -> %d [label=%s];\n", state, target, dotString(lines))
		}
	}
	printf(out, "}\n")
}

// Graphviz expands backslashes and entities in a label.
var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotString joins pieces by +, since Graphviz limits the length of each.
func dotString(lines []string) string {
	const longest = 1000
	var b strings.Builder
	b.WriteByte('"')
	piece := 0
	for i, line := range lines {
		if i > 0 {
			b.WriteString(`\n`)
		}
		for _, c := range plain(line) {
			piece++
			if piece%longest == 0 {
				b.WriteString(`" + "`)
			}
			b.WriteString(dotEscapes.Replace(string(c)))
		}
	}
	return b.String() + `"`
}
