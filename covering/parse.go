package covering

import (
	"cmp"

	"github.com/odds/odds/covering/internal/modelfile"
)

// Syntax varies how a PICT file is read, like PICT's /c, /d, /a and /n.
type Syntax struct {
	CaseSensitive  bool
	Separator      string // between values; "," if empty; "space" and "tab" name those
	AliasSeparator string // "|" if empty; likewise
	NegativePrefix string // "~" if empty
}

// Parse reads a model file of PICT, or a text file of ACTS, in UTF-8, or in UTF-16
// with a byte-order mark. The name is for messages.
// Warnings appear in the model's Census.
func Parse(name string, data []byte, syntax Syntax) (*Model, error) {
	file, err := modelfile.Parse(name, data, modelfile.Options(syntax))
	if err != nil {
		return nil, err
	}
	m := &Model{SubModels: file.SubModels, negativePrefix: syntax.NegativePrefix, warnings: file.Warnings}
	for _, p := range file.Parameters {
		m.Parameters = append(m.Parameters, newParameter(p))
	}
	for _, g := range file.Groups {
		m.Groups = append(m.Groups, Group(g))
	}
	for _, c := range file.Constraints {
		m.constraints = append(m.constraints, constraint{c.Formula, c.Origin})
	}
	if file.Tests != "" {
		if err := m.RequireTable(name, []byte(file.Tests)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func newParameter(source modelfile.Parameter) Parameter {
	p, n := Parameter{Name: source.Name, Strength: source.Strength}, len(source.Values)
	var aliased, negative, weighted bool
	aliases, negatives, weights := make([][]string, n), make([]bool, n), make([]int, n)
	for i, v := range source.Values {
		p.Values = append(p.Values, v.Names[0])
		aliases[i], negatives[i], weights[i] = v.Names[1:], v.Negative, v.Weight
		aliased, negative, weighted = aliased || len(v.Names) > 1, negative || v.Negative, weighted || v.Weight > 1
	}
	if aliased {
		p.Aliases = aliases
	}
	if negative {
		p.Negative = negatives
	}
	if weighted {
		p.Weights = weights
	}
	return p
}

// spellings returns the names of a value as tables show them.
func (m *Model) spellings(column, value int) []string {
	p := &m.Parameters[column]
	names := []string{p.Values[value]}
	if value < len(p.Aliases) {
		names = append(names, p.Aliases[value]...)
	}
	for i := 0; p.negative(value) && i < len(names); i++ {
		names[i] = cmp.Or(m.negativePrefix, "~") + names[i]
	}
	return names
}
