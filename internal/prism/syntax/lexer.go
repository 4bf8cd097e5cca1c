package syntax

import (
	"io"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/sys/textfile"
)

const (
	nameToken lexer.TokenType = iota + 1
	keywordToken
	numberToken
	quotedToken
	targetToken // "(x'", with the value "x'": one token tells an update from a probability
	markToken
)

// keywords leaves out the words that PRISM reserves only for properties.
var keywords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`bool clock const ctmc double dtmc endinit endinvariant endmodule
		endobservables endrewards endsystem false formula func global init int invariant label mdp module
		nondeterministic observable observables pomdp popta prob probabilistic pta rate rewards stochastic system true`) {
		set[word] = true
	}
	return set
}()

// language is written out because participle's regular-expression lexer takes
// seconds over the generated models that people check.
type language struct{}

func (language) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Keyword": keywordToken, "Number": numberToken,
		"Quoted": quotedToken, "Update": targetToken, "Mark": markToken,
	}
}

func (language) Lex(file string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return newScanner(file, string(text)), err
}

type scanner struct {
	text string
	at   lexer.Position
}

func newScanner(file, text string) *scanner {
	return &scanner{text, lexer.Position{Filename: file, Line: 1, Column: 1}}
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isWord(c byte) bool   { return isLetter(c) || isDigit(c) }

// peek returns the byte that is ahead by n, or 0.
func (s *scanner) peek(n int) byte {
	if s.at.Offset+n < len(s.text) {
		return s.text[s.at.Offset+n]
	}
	return 0
}

func (s *scanner) span(n int, belongs func(byte) bool) int {
	for belongs(s.peek(n)) {
		n++
	}
	return n
}

func (s *scanner) take(kind lexer.TokenType, length int) lexer.Token {
	token := lexer.Token{Type: kind, Value: s.text[s.at.Offset:][:length], Pos: s.at}
	s.at.Offset += length
	s.at.Column += length
	return token
}

func (s *scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case c == '\n':
			s.at.Offset, s.at.Line, s.at.Column = s.at.Offset+1, s.at.Line+1, 1
		case c == ' ' || c == '\t' || c == '\f':
			s.take(markToken, 1)
		case c == '/' && s.peek(1) == '/':
			comment, _, _ := strings.Cut(s.text[s.at.Offset:], "\n")
			s.take(markToken, len(comment))
		default:
			return
		}
	}
}

func (s *scanner) Next() (lexer.Token, error) {
	s.skipSpace()
	rest := s.text[s.at.Offset:]
	switch c := s.peek(0); {
	case rest == "":
		return lexer.EOFToken(s.at), nil
	case isLetter(c):
		word := s.take(nameToken, s.span(0, isWord))
		if keywords[word.Value] {
			word.Type = keywordToken
		}
		return word, nil
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		return s.take(numberToken, s.numberLength()), nil
	case c == '"':
		length := s.span(1, isWord)
		if !isLetter(s.peek(1)) || s.peek(length) != '"' {
			if err := textfile.Check(strings.SplitN(rest, `"`, 3)[1]); err != nil {
				return lexer.Token{}, participle.Errorf(s.at, "%v", err)
			}
			return lexer.Token{}, participle.Errorf(s.at, "a name in quotes must be an identifier, with its closing quote")
		}
		return s.take(quotedToken, length+1), nil
	case c == '(':
		open := s.take(markToken, 1)
		s.skipSpace()
		if length := s.span(0, isWord); isLetter(s.peek(0)) && s.peek(length) == '\'' {
			return s.take(targetToken, length+1), nil
		}
		return open, nil
	case c == '\'':
		return lexer.Token{}, participle.Errorf(s.at, "an update goes in parentheses, as in (x'=1)")
	case c < ' ' || c >= utf8.RuneSelf:
		_, width := utf8.DecodeRuneInString(rest)
		if err := textfile.Check(rest[:width]); err != nil {
			return lexer.Token{}, participle.Errorf(s.at, "%v", err)
		}
		return lexer.Token{}, participle.Errorf(s.at, "the character %q is allowed only in a comment", rest[:width])
	}
	for _, mark := range [...]string{"<=>", "=>", "->", "<=", ">=", "!=", ".."} {
		if strings.HasPrefix(rest, mark) {
			return s.take(markToken, len(mark)), nil
		}
	}
	return s.take(markToken, 1), nil
}

func (s *scanner) numberLength() int {
	n := s.span(0, isDigit)
	if s.peek(n) == '.' && isDigit(s.peek(n+1)) {
		n = s.span(n+1, isDigit)
	}
	if s.peek(n)|0x20 == 'e' {
		digits := n + 1
		if s.peek(digits) == '-' || s.peek(digits) == '+' {
			digits++
		}
		if isDigit(s.peek(digits)) {
			n = s.span(digits, isDigit)
		}
	}
	return n
}
