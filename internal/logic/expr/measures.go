package expr

import (
	"slices"
	"strings"
)

// The grammar of measures and filters:
//
//	measure = ( P | S ) query "[" formula [ "||" formula ] [ states ] "]"
//	        | ( R | T ) [ "{" reward "}" ] query "[" ( C [ <= k ] | I = k | S | formula ) [ states ] "]"
//	query   = [ min | max ] ( "=?" | ( < | <= | >= | > ) expression )
//	states  = "{" expression "}" { "{min}" | "{max}" }
//	filter  = "filter(" name "," expression [ "," expression ] ")"

var optima = map[string]Optimum{"min": Minimum, "max": Maximum}

// atCondition reports whether a || comes next that is no "or".
func (p *parser) atCondition() bool { return p.at(0, "||") && p.at(1, "F", "G", "X") }

// atMeasure reports whether a measure comes next. S and T may also be names, as in F<=T.
func (p *parser) atMeasure() bool {
	switch {
	case !p.at(0, "S", "T", "Tmin", "Tmax"):
		return p.at(0, "P", "Pmin", "Pmax", "R", "Rmin", "Rmax")
	case p.at(1, "min", "max"):
		return p.at(2, "=") && p.at(3, "?")
	case !p.at(1, "<", "<=", ">=", ">"):
		return p.at(1, "=") && p.at(2, "?")
	}
	tokens := *p.tokens
	ahead := parser{tokens: &tokens}
	tokens.Next()
	tokens.Next()
	for !ahead.at(0, "[", "", "<", "<=", ">=", ">", "=", "]", ";", "F", "G", "X", "U", "W", "R", "}") {
		tokens.Next()
	}
	return ahead.at(0, "[")
}

// measure returns the measure inside its threshold and its filter, if it has those.
func (p *parser) measure() *Expr {
	m := p.node(Probability)
	letter := m.Text[0]
	m.Optimum = optima[m.Text[1:]]
	if letter == 'R' || letter == 'T' {
		m.Bounds = &Bounds{Steps: letter == 'T'}
		if p.at(0, "{") {
			m.Bounds.Reward = p.braced()
		}
	}
	query := p.query(m)
	p.expect("[")
	if m.Bounds != nil {
		p.reward(m)
	} else {
		p.probability(m)
	}
	if p.at(0, "{") {
		query = p.oldFilter(query)
	}
	p.expect("]")
	return query
}

func (p *parser) query(m *Expr) *Expr {
	if p.at(0, "min", "max") {
		m.Optimum = optima[p.tokens.Next().Value]
	}
	if !p.at(0, "<", "<=", ">=", ">") {
		p.expect("=")
		p.expect("?")
		return m
	}
	relation := infixes[p.tokens.Next().Value].op
	return &Expr{Pos: m.Pos, Op: Threshold, Text: m.Text, Relation: relation, Operands: []*Expr{m, p.expression()}}
}

func (p *parser) probability(m *Expr) {
	if m.Text == "S" {
		m.Op = Steady
	}
	m.add(p.formula())
	if p.atCondition() {
		p.expect("||")
		m.add(p.formula())
	}
}

func (p *parser) reward(m *Expr) {
	switch {
	case p.accept("C"):
		m.Op = TotalReward
		if p.accept("<=") {
			m.Op, m.Bounds.Upper = CumulativeReward, p.expression()
		}
	case p.accept("I"):
		p.expect("=")
		m.Op, m.Bounds.Upper = InstantReward, p.expression()
	case p.accept("S"):
		m.Op = LongRunReward
	default:
		m.Op = ReachReward
		m.add(p.formula())
	}
}

// oldFilter reads the {states} of P=? [ F a {states} ] as the filter that it stands for.
func (p *parser) oldFilter(value *Expr) *Expr {
	filter := &Expr{Pos: p.tokens.Peek().Pos, Op: Filter}
	filter.add(value).add(p.braced())
	var extremes []string
	for p.accept("{") {
		extremes = append(extremes, p.tokens.Peek().Value)
		p.expect("min", "max")
		p.expect("}")
	}
	switch distinct := slices.Compact(extremes); {
	case value.Op == Threshold:
		filter.Text = "forall"
	case len(distinct) == 0:
		filter.Text = "state"
	case len(distinct) == 1:
		filter.Text = distinct[0]
	default:
		filter.Text = "range"
	}
	return filter
}

var filterNames = strings.NewReplacer("+", "sum", "&", "forall", "|", "exists")

func (p *parser) filter() *Expr {
	p.expect("filter")
	p.expect("(")
	if p.tokens.Peek().Type != nameToken && !p.at(0, "+", "&", "|") {
		p.unexpected("<name>")
	}
	filter := p.node(Filter)
	filter.Text = filterNames.Replace(filter.Text)
	p.expect(",")
	filter.add(p.expression())
	states := &Expr{Pos: filter.Pos, Op: Constant, Text: "true"}
	if p.accept(",") {
		states = p.expression()
	}
	p.expect(")")
	return filter.add(states)
}
