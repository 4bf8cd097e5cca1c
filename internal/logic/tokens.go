package logic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/sys/textfile"
)

const (
	maxLength     = 64 << 10
	maxFileLength = 1 << 20
	maxNesting    = 200
)

// tokenList is a lexer over tokens that end with the end of the text.
type tokenList []lexer.Token

func (l *tokenList) Next() (lexer.Token, error) {
	token := (*l)[0]
	if len(*l) > 1 {
		*l = (*l)[1:]
	}
	return token, nil
}

func parseProperty(s *source) (*propertySyntax, error) {
	if len(s.text) > maxLength {
		return nil, fmt.Errorf("a property of %d bytes is too long; the limit is %d", len(s.text), maxLength)
	}
	return parse(propertyParser, s)
}

func parse[S any](parser *participle.Parser[S], s *source) (*S, error) {
	scanner, err := tokenizer.LexString("", s.text)
	if err != nil {
		return nil, err
	}
	var tokens tokenList
	if tokens, err = lexer.ConsumeAll(scanner); err != nil {
		return nil, err
	}
	for _, token := range tokens {
		if err := textfile.Check(token.Value); err != nil && s.file != "" {
			return nil, s.at(token).fault("%v", err)
		}
	}
	if err := tokens.screen(s); err != nil {
		return nil, err
	}
	tokens.classify()
	stream, err := lexer.Upgrade(&tokens)
	if err != nil {
		return nil, err
	}
	syntax, err := parser.ParseFromLexer(stream)
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		return nil, explain(s, unexpected.Unexpected)
	}
	var other participle.Error
	if errors.As(err, &other) {
		return nil, place{s, other.Position().Offset}.fault("syntax error: %s", other.Message())
	}
	return syntax, err
}

func (l tokenList) is(i int, values ...string) bool {
	return 0 <= i && i < len(l) && slices.Contains(values, l[i].Value)
}

// screen refuses, with a better reason than the parser would give, what is not
// built, and what would make the parser recurse too deeply.
func (l tokenList) screen(s *source) error {
	open := []int{0} // conditionals and bounds at each level of brackets
	depth := 0
	for i, token := range l {
		switch last := len(open) - 1; token.Value {
		case "E", "A":
			if l.is(i+1, "[") && !l.is(i-1, "<", "<=", ">=", ">") {
				return s.at(token).fault("the path quantifier %s is not supported; P>0 [ ... ] and P>=1 [ ... ] ask the like of all but a set of runs of probability 0", token.Value)
			}
		case "(", "[", "{":
			open = append(open, 0)
			depth++
		case "?", "<", "<=", ">=", ">":
			if token.Value == "?" && !l.is(i-1, "=") || l.is(i-1, "P", "Pmin", "Pmax", "R", "Rmin", "Rmax", "}", "min", "max") || l.asks(i-1) {
				open[last]++
				depth++
			}
		case ")", "]", "}":
			if last > 0 {
				depth -= 1 + open[last]
				open = open[:last]
			}
			last--
			if token.Value == "]" && last >= 0 && open[last] > 0 {
				open[last]--
				depth--
			}
		case ";":
			open, depth = append(open[:0], 0), 0
		}
		if depth > maxNesting {
			return s.at(token).fault("the property is nested too deeply; the limit is %d levels", maxNesting)
		}
	}
	return nil
}

// asks reports whether token i is the operator S or T, and not a name, as in F<=T.
func (l tokenList) asks(i int) bool {
	switch {
	case !l.is(i, "S", "T", "Tmin", "Tmax"):
		return false
	case l.is(i+1, "=") || l.is(i+1, "min", "max") && l.is(i+2, "="):
		return l.is(i+2, "?") || !l.is(i+1, "=") && l.is(i+3, "?")
	case !l.is(i+1, "<", "<=", ">=", ">"):
		return false
	}
	for j := i + 2; j < len(l) && !l.is(j, "<", "<=", ">=", ">", "=", "]", ";", "F", "G", "X", "U", "W", "R", "}"); j++ {
		if l.is(j, "[") {
			return true
		}
	}
	return false
}

// classify gives each token the type that its neighbours call for.
func (l tokenList) classify() {
	depth, choices := 0, 0 // choices counts each ? outside brackets that lacks its colon
	for i, token := range l {
		kind := ""
		switch token.Value {
		case "P", "Pmin", "Pmax", "R", "Rmin", "Rmax", "F", "G", "X", "U", "W", "true", "false", "const":
			kind = "Keyword"
		case "||":
			if l.is(i+1, "F", "G", "X") {
				kind = "Given"
			}
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "?":
			if depth == 0 && !l.is(i-1, "=") {
				choices++
			}
		case ":":
			if depth == 0 && choices > 0 {
				choices--
			}
		}
		_, function := functions[token.Value]
		switch {
		case l.asks(i), token.Value == "filter" && l.is(i+1, "("),
			token.Value == "label" && depth == 0 && l[i+1].Type == tokenTypes["Quoted"] && l.is(i+2, "="),
			token.Value == "formula" && depth == 0 && l[i+1].Type == tokenTypes["Name"] && l.is(i+2, "="):
			kind = "Keyword"
		case token.Type == tokenTypes["Quoted"] && depth == 0 && choices == 0 && l.is(i+1, ":"):
			kind = "Title"
		case kind == "" && token.Type == tokenTypes["Name"] && !function && token.Value != "func" && l.is(i+1, "(") &&
			l.is(i-1, "<", "<=", ">=", ">", "=") && l.is(i-2, "F", "G", "U", "W", "R", "}"):
			kind = "Limit"
		}
		if kind != "" {
			l[i].Type = tokenTypes[kind]
		}
	}
}

func explain(s *source, token lexer.Token) error {
	at := s.at(token)
	switch token.Value {
	case "":
		return at.fault("syntax error: the property ends too soon")
	case `"`:
		return at.fault("syntax error: this quote is never closed")
	case "F", "G", "X", "U", "W":
		return at.fault("syntax error: unexpected %s; a path formula goes in P=? [ ... ], and in parentheses beside another operator", token.Value)
	case "||":
		return at.fault("syntax error: before F, G or X, || gives a condition, as in P=? [ F a || F b ]; for or, write (F a) | (F b)")
	}
	return at.fault("syntax error: unexpected %q", abridge(token.Value))
}
