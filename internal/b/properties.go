package b

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/odds/odds/internal/lazyregexp"
	"github.com/odds/odds/internal/show"
)

// A property is in PRISM's language, with predicates of B for its conditions. Neither parser reads the
// other's marks. So a part that is no predicate is cut at its loosest operators, until the parts are.

const bounds = `(?:\s*(?:[<>]=?|=)\s*\w+|\s*\[\s*\w+\s*,\s*\w+\s*\])?`

var (
	// Each is matched against a text in which all that is inside brackets is blanked out.
	commas      = lazyregexp.New(`,`)
	untils      = lazyregexp.New(`\b[UWR]\b(?:\s*(?:[<>]=?|=)\s*\w+|\[_*\])?\s`)
	connectives = lazyregexp.New(`<=>|=>|&&?|\|->|<<?\||\|>>?|[/\\]\|[/\\]|\|\|?`)
	orWord      = lazyregexp.New(`\bor\b`)

	prefix = lazyregexp.New(`^\s*(?:[FGX]\b` + bounds + `)`)
	// Only these cannot have been meant for a predicate.
	notPredicate = lazyregexp.New(`^(?:"(?:[^"\\]|\\.)*"|true|false|[+&|]?)$`)
)

// QuotePredicates is [target.Specification.QuotePredicates].
func QuotePredicates(property string, check func(string) error) (quoted string, hint error) {
	const longest = 1 << 16 // each level of brackets reads the text again
	if len(property) > longest {
		return property, nil
	}
	q := &quoter{check: check}
	quoted = q.quote(property)
	if q.ambiguous {
		return "", fmt.Errorf("%s mixes or with the operators of a property; put the predicate in parentheses", show.Escape(property))
	}
	return quoted, q.hint
}

type quoter struct {
	check     func(string) error
	hint      error
	ambiguous bool
}

// outline blanks out what is inside brackets and quotes.
func outline(text string) string {
	blanked, depth, inQuotes := []byte(text), 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inQuotes && c == '\\' && i+1 < len(text):
			blanked[i] = '_'
			i++
		case c == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case strings.IndexByte("([{", c) >= 0:
			depth++
			if depth == 1 {
				continue
			}
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		}
		if depth > 0 || inQuotes {
			blanked[i] = '_'
		}
	}
	return string(blanked)
}

func (q *quoter) quote(text string) string {
	text = strings.TrimSpace(text)
	err := q.check(text)
	if err == nil && slices.Contains(builtInLabels, text) { // a definition of that name
		return strconv.Quote("(" + text + ")")
	} else if err == nil {
		return strconv.Quote(text)
	}
	plain := outline(text)
	if quoted, found := q.split(text, plain, commas()); found {
		return quoted
	}
	if quoted, found := q.split(text, plain, untils()); found {
		return quoted
	}
	if operator := prefix().FindString(text); operator != "" {
		return operator + " " + q.quote(text[len(operator):])
	}
	if quoted, found := q.split(text, plain, connectives()); found {
		q.ambiguous = q.ambiguous || orWord().MatchString(plain) && q.hint == nil
		return quoted
	}
	if rest, negated := strings.CutPrefix(text, "!"); negated {
		return "!" + q.quote(rest)
	}
	return q.enclosed(text, plain, err)
}

// operatorOfProperty matches what may stand before the brackets of a property.
var operatorOfProperty = lazyregexp.New(`^(?:filter|[AE]|[PRST](?:min|max)?(?:\{_*\})?(?:min|max)?\s*(?:=\s*\?|[<>]=?[^\[]*))?\s*$`)

// enclosed takes a text that has no operator outside its brackets.
func (q *quoter) enclosed(text, plain string, notB error) string {
	open := strings.LastIndexAny(plain, "([{")
	if open < 0 || !strings.ContainsAny(text[len(text)-1:], ")]}") || !operatorOfProperty().MatchString(plain[:open]) {
		if !notPredicate().MatchString(text) {
			q.hint = cmp.Or(q.hint, fmt.Errorf("%s: %w", show.Escape(text), notB))
		}
		return text
	}
	head, inner := text[:open], text[open+1:len(text)-1]
	if operator, rest, found := strings.Cut(inner, ","); found && strings.HasPrefix(head, "filter") {
		return head + "(" + operator + ", " + q.quote(rest) + ")"
	}
	if text[open] == '[' {
		return head + "[ " + q.quote(inner) + " ]"
	}
	return head + "(" + q.quote(inner) + ")"
}

// split quotes what stands between the operators.
func (q *quoter) split(text, plain string, operators *regexp.Regexp) (quoted string, found bool) {
	start := 0
	for _, match := range operators.FindAllStringIndex(plain, -1) {
		operator := text[match[0]:match[1]]
		if match[0] == 0 || strings.Contains(operator, "|") && strings.Trim(operator, "|") != "" { // such as |->
			continue
		}
		quoted += q.quote(text[start:match[0]]) + " " + operator + " "
		start = match[1]
	}
	if start == 0 {
		return text, false
	}
	return quoted + q.quote(text[start:]), true
}
