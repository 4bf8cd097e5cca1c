package liveness

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/logic/expr"
)

// maxLength also bounds how deep the parser and the tableau recurse.
const maxLength = 4096

var (
	joinedOperators = lazyregexp.New(`(^|[^\pL\p{Nd}_."])[FGX]{2,}\s*$`)
	boundedOperator = lazyregexp.New(`\b[FGUWR]\s*$`)
)

func parse(text string) (*expr.Expr, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("a property of %d bytes is too long; the limit is %d", len(text), maxLength)
	}
	tree, err := expr.Actions.Parse(text)
	var unexpected *participle.UnexpectedTokenError
	var other participle.Error
	switch {
	case errors.As(err, &unexpected):
		token := unexpected.Unexpected
		return nil, faultAt(text, token.Pos, "%s", explain(text[:token.Pos.Offset], token.Value))
	case errors.As(err, &other):
		return nil, faultAt(text, other.Position(), "%s", other.Message())
	}
	return tree, err
}

func explain(before, token string) string {
	switch {
	case token == "":
		return "it ends too soon"
	case token == `"`:
		return "this quote is never closed"
	case joinedOperators().MatchString(before):
		return "put spaces between operators, as in G F a"
	case boundedOperator().MatchString(before) && strings.ContainsAny(token[:1], "<>=[{") && token != "<=>" && token != "=>":
		return "operators take no bounds here"
	case token == "U" || token == "W" || token == "R":
		return fmt.Sprintf("unexpected %s; add parentheses, or quotes if it is an action", token)
	case token == "(":
		return "unexpected (; name an action without its parameters"
	case token == "-" || token == "->":
		return "unexpected -; write => for implies, and quote a name that has a hyphen"
	}
	return fmt.Sprintf("unexpected %q", token)
}

func faultAt(text string, at lexer.Position, format string, arguments ...any) error {
	column := utf8.RuneCountInString(text[:at.Offset]) + 1
	return fmt.Errorf("property %#q, column %d: %s", text, column, fmt.Sprintf(format, arguments...))
}
