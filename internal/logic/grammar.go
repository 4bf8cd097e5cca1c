package logic

import (
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// As in PRISM, one grammar covers state and path formulas, nested freely.
// Which nestings mean something is the binder's business, and the precedence of
// the infix operators is a table in precedence.go. The parser never backtracks,
// so tokens.go settles beforehand what a word's neighbours make of it. A capture
// into a slice of tokens replaces the slice, so repetitions go inside the capture.

type fileSyntax struct {
	Items []*itemSyntax `parser:"( @@ | ';' )*"`
}

type itemSyntax struct {
	Constant *constantSyntax   `parser:"  'const':Keyword @@"`
	Label    *definitionSyntax `parser:"| 'label':Keyword @@"`
	Formula  *definitionSyntax `parser:"| 'formula':Keyword @@"`
	Property *propertySyntax   `parser:"| @@"`
}

type constantSyntax struct {
	Type  string            `parser:"@( 'int' | 'double' | 'bool' )?"`
	Name  lexer.Token       `parser:"@Name"`
	Value *expressionSyntax `parser:"( '=' @@ )?"`
}

type definitionSyntax struct {
	Name  lexer.Token       `parser:"@( Name | Quoted )"`
	Value *expressionSyntax `parser:"'=' @@"`
}

type propertySyntax struct {
	Title *lexer.Token      `parser:"( @Title ':' )?"`
	Value *expressionSyntax `parser:"@@ ';'?"`
}

type formulaSyntax struct {
	Left     *pathSyntax   `parser:"@@"`
	Operator *lexer.Token  `parser:"( @( 'U' | 'W' | 'R' )"`
	Window   *windowSyntax `parser:"  @@?"`
	Right    *pathSyntax   `parser:"  @@ )?"`
}

type pathSyntax struct {
	Operators []temporalSyntax  `parser:"@@*"`
	Operand   *expressionSyntax `parser:"@@"`
}

type temporalSyntax struct {
	Operator lexer.Token   `parser:"@( 'F' | 'G' | 'X' )"`
	Window   *windowSyntax `parser:"@@?"`
}

type windowSyntax struct {
	Steps  *rangeSyntax `parser:"  @@"`
	Short  *meterSyntax `parser:"| @@"`
	Long   *meterSyntax `parser:"| '^' '{' ( ( 'rew' | 'reward' ) @@"`
	Raised *rangeSyntax `parser:"          | ( 'steps' | 'time' ) @@ ) '}'"`
}

type meterSyntax struct {
	Reward *expressionSyntax `parser:"'{' @@ '}'"`
	Range  *rangeSyntax      `parser:"@@"`
}

type rangeSyntax struct {
	Relation string            `parser:"  @( '<' | '<=' | '>=' | '>' | '=' )"`
	Limit    *expressionSyntax `parser:"  @@"`
	Lower    *expressionSyntax `parser:"| '[' @@"`
	Upper    *expressionSyntax `parser:"  ',' @@ ']'"`
}

type expressionSyntax struct {
	Pos       lexer.Position
	EndPos    lexer.Position
	First     *operandSyntax    `parser:"@@"`
	Rest      []infixSyntax     `parser:"@@*"`
	Question  *lexer.Token      `parser:"( @'?'"`
	Then      *expressionSyntax `parser:"  @@"`
	Otherwise *expressionSyntax `parser:"  ':' @@ )?"`
}

type infixSyntax struct {
	Operator lexer.Token    `parser:"@( Infix | '-' )"`
	Operand  *operandSyntax `parser:"@@"`
}

type operandSyntax struct {
	Prefixes    []lexer.Token      `parser:"@( ( '!' | '-' )+ )?"`
	Probability *probabilitySyntax `parser:"( @@"`
	Reward      *rewardSyntax      `parser:"| @@"`
	Filter      *filterSyntax      `parser:"| @@"`
	Literal     *lexer.Token       `parser:"| @( Number | Quoted | 'true' | 'false' )"`
	Limit       *lexer.Token       `parser:"| @Limit"`
	Name        *nameSyntax        `parser:"| @@"`
	Group       *formulaSyntax     `parser:"| '(' @@ ')' )"`
}

type nameSyntax struct {
	Name      lexer.Token         `parser:"@Name"`
	Arguments []*expressionSyntax `parser:"( '(' @@ ( ',' @@ )* ')' )?"`
}

type askSyntax struct {
	Relation *lexer.Token      `parser:"( 'min' | 'max' )? ( '=' '?' | @( '<' | '<=' | '>=' | '>' )"`
	Bound    *expressionSyntax `parser:"@@ )"`
}

type probabilitySyntax struct {
	Keyword   lexer.Token    `parser:"@( 'P' | 'Pmin' | 'Pmax' | 'S':Keyword )"`
	Ask       askSyntax      `parser:"@@"`
	Path      *formulaSyntax `parser:"'[' @@"`
	Condition *formulaSyntax `parser:"( Given @@ )?"`
	Braces    *bracesSyntax  `parser:"@@? ']'"`
}

type rewardSyntax struct {
	Keyword lexer.Token       `parser:"@( 'R' | 'Rmin' | 'Rmax' | 'T':Keyword | 'Tmin':Keyword | 'Tmax':Keyword )"`
	Reward  *expressionSyntax `parser:"( '{' @@ '}' )?"`
	Ask     askSyntax         `parser:"@@"`
	Total   *lexer.Token      `parser:"'[' ( @'C'"`
	Within  *expressionSyntax `parser:"      ( '<=' @@ )?"`
	At      *expressionSyntax `parser:"    | 'I' '=' @@"`
	LongRun bool              `parser:"    | @'S'"`
	Path    *formulaSyntax    `parser:"    | @@ )"`
	Braces  *bracesSyntax     `parser:"@@? ']'"`
}

// bracesSyntax is the old form of a filter.
type bracesSyntax struct {
	Open     lexer.Token       `parser:"@'{'"`
	States   *expressionSyntax `parser:"@@ '}'"`
	Extremes []string          `parser:"( '{' @( 'min' | 'max' ) '}' )*"`
}

type filterSyntax struct {
	Operator lexer.Token       `parser:"'filter':Keyword '(' @( Name | '+' | '&' | '|' )"`
	Value    *expressionSyntax `parser:"',' @@"`
	States   *expressionSyntax `parser:"( ',' @@ )? ')'"`
}

var (
	tokenizer = lexer.MustSimple([]lexer.SimpleRule{
		{Name: "space", Pattern: `[\s\x{A0}\x{FEFF}]+|//[^\r\n]*`},
		{Name: "Number", Pattern: `(?:\d*\.)?\d+(?:[eE][-+]?\d+)?`},
		{Name: "Quoted", Pattern: `"(?:[^"\\\r\n]|\\.)*"`},
		{Name: "Name", Pattern: `[\pL_][\pL\p{Nd}_]*(?:\.[\pL_][\pL\p{Nd}_]*)*`},
		{Name: "Infix", Pattern: `<=>|=>|<=|>=|==|!=|&&|\|\||[<>=&|+*/^]`},
		{Name: "Mark", Pattern: `(?s).`},
		// These are never matched: classify makes them.
		{Name: "Keyword", Pattern: `\z.`},
		{Name: "Title", Pattern: `\z.`}, // a property's name
		{Name: "Limit", Pattern: `\z.`}, // the k of F<=k (a), which is no function
		{Name: "Given", Pattern: `\z.`}, // the || before a condition
	})
	tokenTypes     = tokenizer.Symbols()
	propertyParser = participle.MustBuild[propertySyntax](participle.Lexer(tokenizer), participle.UseLookahead(0))
	fileParser     = sync.OnceValue(func() *participle.Parser[fileSyntax] {
		return participle.MustBuild[fileSyntax](participle.Lexer(tokenizer), participle.UseLookahead(0))
	})
)
