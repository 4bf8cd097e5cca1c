package expr

// The grammar of paths:
//
//	formula  = prefixed [ ( U | W | R ) [ bounds ] prefixed ]
//	prefixed = { ( X | F | G ) [ bounds ] } expression
//	bounds   = range | "{" reward "}" range | "^{" ( "steps" | "rew{" reward "}" ) range "}"
//	range    = ( < | <= | >= | > | = ) expression | "[" expression "," expression "]"
//
// As in PRISM, any parentheses may hold a formula. Which nestings mean something
// is for the caller to say.

var temporals = map[string]Op{"X": Next, "F": Eventually, "G": Always, "U": Until, "W": WeakUntil, "R": Release}

// pathState says what has been read of the innermost prefixed.
type pathState struct{ hasPrefix, hasInfix bool }

func (p *parser) formula() *Expr {
	left := p.prefixed()
	if p.at(0, "U", "W", "R") {
		return p.temporal().add(left).add(p.prefixed())
	}
	return left
}

func (p *parser) prefixed() *Expr {
	outer := p.path
	p.path = pathState{hasPrefix: p.at(0, "X", "F", "G")}
	var root Expr
	last := &root
	for p.at(0, "X", "F", "G") {
		operator := p.temporal()
		last.add(operator)
		last = operator
	}
	last.add(p.expression())
	p.path = outer
	return root.Operands[0]
}

// action reads an operand of the dialect Actions. There a temporal operator needs no
// parentheses where all conventions agree on what it covers, as in a => F b.
func (p *parser) action() *Expr {
	switch {
	case p.tokens.Peek().Type == nameToken:
		return p.node(Variable)
	case !p.at(0, "X", "F", "G"):
		p.unexpected("Expr")
		return &Expr{}
	}
	e := p.temporal().add(p.climb(notLevel))
	if p.infix().level > 0 || p.path.hasPrefix && p.path.hasInfix {
		p.fail(e.Pos, "this can be read in two ways; put each F, G or X in parentheses with its operand, as in (G F a) => (G F b)")
	}
	return e
}

// temporal reads an operator and its bounds.
func (p *parser) temporal() *Expr {
	e := p.node(temporals[p.tokens.Peek().Value])
	switch {
	case p.dialect == Actions:
	case p.at(0, "<", "<=", ">=", ">", "=", "["):
		e.Bounds = p.bounds(nil)
	case p.at(0, "{"):
		e.Bounds = p.bounds(p.braced())
	case p.accept("^"):
		p.expect("{")
		var reward *Expr
		if !p.accept("steps", "time") {
			p.expect("rew", "reward")
			reward = p.braced()
		}
		e.Bounds = p.bounds(reward)
		p.expect("}")
	}
	return e
}

func (p *parser) braced() *Expr {
	p.expect("{")
	defer p.expect("}")
	return p.expression()
}

// bounds reads a range of a reward, or of steps if that is nil.
func (p *parser) bounds(reward *Expr) *Bounds {
	b := &Bounds{Steps: reward == nil, Reward: reward, LowerOpen: p.at(0, ">"), UpperOpen: p.at(0, "<")}
	switch {
	case p.accept("<", "<="):
		b.Upper = p.bound()
	case p.accept(">", ">="):
		b.Lower = p.bound()
	case p.accept("="):
		b.Lower = p.bound()
		b.Upper = b.Lower
	default:
		p.expect("[")
		b.Lower = p.expression()
		p.expect(",")
		b.Upper = p.expression()
		p.expect("]")
	}
	return b
}

// bound does not take the k of F<=k (a) for a function.
func (p *parser) bound() *Expr {
	token := p.tokens.Peek()
	_, isFunction := functions[token.Value]
	if token.Type == nameToken && p.at(1, "(") && !isFunction && !p.at(0, "func", "filter") {
		return p.node(Variable)
	}
	return p.expression()
}
