package liveness

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// maxLength also bounds how deep the parser and the tableau recurse.
const maxLength = 4096

// The grammar is flat. Precedence is the business of property.go.

type formulaSyntax struct {
	Left     *chainSyntax `parser:"@@"`
	Operator string       `parser:"( @( 'U' | 'W' | 'R' )"`
	Right    *chainSyntax `parser:"  @@ )?"`
}

type chainSyntax struct {
	First *operandSyntax `parser:"@@"`
	Rest  []infixSyntax  `parser:"@@*"`
}

type infixSyntax struct {
	Operator lexer.Token    `parser:"@Infix"`
	Operand  *operandSyntax `parser:"@@"`
}

type operandSyntax struct {
	Prefixes []lexer.Token  `parser:"@( ( '!' | 'F' | 'G' | 'X' )+ )?"`
	Word     *lexer.Token   `parser:"( @( Name | Quoted )"`
	Group    *formulaSyntax `parser:"| '(' @@ ')' )"`
}

var (
	parser = participle.MustBuild[formulaSyntax](participle.UseLookahead(0), participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `[\s\x{A0}\x{FEFF}]+|//[^\r\n]*`},
		{Name: "Quoted", Pattern: `"(?:[^"\\\r\n]|\\.)*"`},
		{Name: "Name", Pattern: `[\pL_][\pL\p{Nd}_.]+|[^\PLFGXUWR]|_`}, // any word but an operator
		{Name: "Infix", Pattern: `<=>|=>|&&?|\|\|?`},
		{Name: "Mark", Pattern: `(?s).`},
	})))
	joinedOperators = regexp.MustCompile(`(^|[^\pL\p{Nd}_."])[FGX]{2,}\s*$`)
	boundedOperator = regexp.MustCompile(`\b[FGUWR]\s*$`)
)

func parse(text string) (*formulaSyntax, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("a property of %d bytes is too long; the limit is %d", len(text), maxLength)
	}
	syntax, err := parser.ParseString("", text)
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		return nil, faultAt(text, unexpected.Unexpected, "%s", explain(text[:unexpected.Unexpected.Pos.Offset], unexpected.Unexpected.Value))
	}
	return syntax, err
}

func explain(before, token string) string {
	switch {
	case token == "":
		return "it ends too soon"
	case token == `"`:
		return "this quote is never closed"
	case joinedOperators.MatchString(before):
		return "put spaces between operators, as in G F a"
	case boundedOperator.MatchString(before) && strings.Contains("<>=[{", token):
		return "operators take no bounds here"
	case token == "U" || token == "W" || token == "R":
		return fmt.Sprintf("unexpected %s; add parentheses, or quotes if it is an action", token)
	case token == "(":
		return "unexpected (; name an action without its parameters"
	case token == "-":
		return "unexpected -; write => for implies, and quote a name that has a hyphen"
	}
	return fmt.Sprintf("unexpected %q", token)
}

func faultAt(text string, token lexer.Token, format string, arguments ...any) error {
	column := utf8.RuneCountInString(text[:token.Pos.Offset]) + 1
	return fmt.Errorf("property %#q, column %d: %s", text, column, fmt.Sprintf(format, arguments...))
}
