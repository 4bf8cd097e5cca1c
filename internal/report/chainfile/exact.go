package chainfile

import (
	"bufio"
	"regexp"
	"slices"
	"strconv"

	"github.com/odds/odds/label"
)

// quoted matches a label, or with its brace the name of a reward.
var quoted = regexp.MustCompile(`\{?"\w+"`)

// addExactProperties plans the properties for PRISM's exact engine, which sees
// no imported label. This copy defines each again, over the variables.
func (w *writer) addExactProperties() []string {
	var names Names
	for _, l := range w.Labels {
		names.Reserve(l.Name)
	}
	for _, p := range w.Properties {
		names.Reserve(p.Name)
	}
	var used []Label
	twins, properties := map[string]string{}, slices.Clone(w.Properties)
	for i := range properties {
		properties[i].Text = quoted.ReplaceAllStringFunc(properties[i].Text, func(name string) string {
			at := slices.IndexFunc(w.Labels, func(l Label) bool { return strconv.Quote(l.Name) == name })
			if at < 0 || w.Labels[at].Name == label.Init {
				return name
			}
			if twins[name] == "" {
				twins[name] = names.Make(w.Labels[at].Name + "_")
				used = append(used, Label{twins[name], w.Labels[at].States})
			}
			return strconv.Quote(twins[name])
		})
	}
	w.add(".exact.props", func(out *bufio.Writer) {
		m := &module{writer: w, variables: w.Variables}
		if len(m.variables) == 0 {
			m.variables = []Variable{counter("x")} // as PRISM calls it
		}
		counted := w.counts(m.variables[0])
		for _, l := range used {
			if counted {
				m.writeLabel(out, l)
				continue
			}
			printf(out, "label %q = ", l.Name)
			m.writeMembers(out, slices.Collect(l.States.All()))
			printf(out, ";\n")
		}
		writeProperties(out, properties)
	})
	return []string{w.argument(".exact.props")}
}
