package model

import (
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/sys/textfile"
)

// NamePattern matches the name of a parameter.
const NamePattern = `[\pL_][\pL\pM\pN_]*`

const (
	blank  = `[\t\f\v\p{Zs}\x{FEFF}\x{200B}]`
	letter = `[^\s\pZ\x{FEFF}\x{200B},;|()\[\]{}:="'“”‘’.…]`
)

// A heading and a label are single tokens, so that the grammar needs no lookahead.
var parser = sync.OnceValue(func() *participle.Parser[fileSyntax] {
	return participle.MustBuild[fileSyntax](
		participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
			{Name: "Skip", Pattern: blank + `+|#[^\n]*`},
			{Name: "Newline", Pattern: `\n`},
			{Name: "Heading", Pattern: NamePattern + `(?:` + blank + `*,` + blank + `*` + NamePattern + `){0,31}` + blank + `*:`},
			{Name: "Label", Pattern: `[\pL\pN_][\pL\pM\pN_-]*` + blank + `*=`},
			{Name: "String", Pattern: `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|“[^”\n]*”|‘[^’\n]*’`},
			{Name: "Reference", Pattern: `\{` + NamePattern + `\}(?:` + blank + `*[-+−]` + blank + `*\d+(?:\.\d+)?)?`},
			{Name: "Dots", Pattern: `\.\.\.?|…`},
			{Name: "Word", Pattern: `\.?` + letter + `+(?:\.` + letter + `+)*`},
			{Name: "Mark", Pattern: `.`},
		})),
		participle.Elide("Skip"),
	)
})

type fileSyntax struct {
	Version string        `parser:"Newline* 'classes' @Word Newline*"`
	Groups  []groupSyntax `parser:"@@*"`
}

type groupSyntax struct {
	Pos     lexer.Position
	Heading string        `parser:"@Heading (Newline | '|')*"`
	Classes []classSyntax `parser:"(@@ (Newline | '|')+)*"`
}

type classSyntax struct {
	Pos     lexer.Position
	Label   string         `parser:"(@Label Newline*)?"`
	Members []memberSyntax `parser:"@@ (',' Newline* @@)*"`
}

type memberSyntax struct {
	Pos   lexer.Position
	Cells []cellSyntax `parser:"'(' @@ (',' @@)* ')' | @@"`
}

type cellSyntax struct {
	Pos  lexer.Position
	Low  string `parser:"@(Word | String | Reference)"`
	High string `parser:"(Dots @(Word | Reference))?"`
}

// checkEncoding refuses bytes that are not UTF-8, except in a comment.
func checkEncoding(name, text string) error {
	if textfile.Check(text) == nil {
		return nil
	}
	tokens, err := parser().Lex(name, strings.NewReader(text))
	for _, token := range tokens {
		if err := textfile.Check(token.Value); err != nil && token.Value[0] != '#' {
			return errorAt(token.Pos, "%w", err)
		}
	}
	return err
}
