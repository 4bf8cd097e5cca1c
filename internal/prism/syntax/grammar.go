// Package syntax parses PRISM's modelling language.
package syntax

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/odds/odds/internal/logic/source"
)

// A File is a model. Its items may come in any order.
type File struct {
	Items []Item `parser:"@@*"`
}

// An Item has one of its fields set.
type Item struct {
	Pos      lexer.Position
	Type     string      `parser:"  @( 'dtmc' | 'probabilistic' )"`
	Constant *Constant   `parser:"| @@"`
	Formula  *Definition `parser:"| 'formula' @@"`
	Label    *Label      `parser:"| 'label' @@"`
	Global   *Variable   `parser:"| 'global' @@"`
	Module   *Module     `parser:"| 'module' @@"`
	Rewards  *Rewards    `parser:"| @@"`
	Init     *Expr       `parser:"| 'init' @@ 'endinit'"`
	System   []string    `parser:"| 'system' @( Name | Mark | Quoted )+ 'endsystem'"`
}

// A Constant with no Value is left for the user to give.
type Constant struct {
	Keyword string `parser:"( @'const'"`
	Type    string `parser:"  @( 'int' | 'double' | 'bool' )? | @( 'prob' | 'rate' ) )"`
	Name    string `parser:"@Name"`
	Value   *Expr  `parser:"( '=' @@ )? ';'"`
}

// A Definition is a formula.
type Definition struct {
	Name  string `parser:"@Name '='"`
	Value *Expr  `parser:"@@ ';'"`
}

// A Label names a set of states.
type Label struct {
	Name  Unquoted `parser:"@Quoted '='"`
	Value *Expr    `parser:"@@ ';'"`
}

// Unquoted is a name that was written in quotes.
type Unquoted string

// Capture implements participle.Capture.
func (u *Unquoted) Capture(values []string) error {
	*u = Unquoted(strings.Trim(values[0], `"`))
	return nil
}

// A Variable has either a Type or a range.
type Variable struct {
	Pos  lexer.Position
	Name string `parser:"@Name ':'"`
	Type string `parser:"( @( 'bool' | 'int' )"`
	Low  *Expr  `parser:"| '[' @@"`
	High *Expr  `parser:"  '..' @@ ']' )"`
	Init *Expr  `parser:"( 'init' @@ )? ';'"`
}

// A Module is either a renamed copy of Base, or written out.
type Module struct {
	Pos       lexer.Position
	Name      string     `parser:"@Name"`
	Base      string     `parser:"( '=' @Name"`
	Renames   []Rename   `parser:"  '[' @@ ( ',' @@ )* ']' )?"`
	Variables []Variable `parser:"@@*"`
	Commands  []Command  `parser:"@@* 'endmodule'"`
}

// A Rename replaces a variable, a constant, an action or a function.
type Rename struct {
	Old string `parser:"@Name '='"`
	New string `parser:"@Name"`
}

// A Command is a guard and a distribution over updates.
type Command struct {
	Pos     lexer.Position
	Action  string   `parser:"'[' @Name? ']'"`
	Guard   *Expr    `parser:"@@ '->'"`
	Updates []Update `parser:"@@ ( '+' @@ )* ';'"`
}

// An Update changes some variables at once.
type Update struct {
	Bare        bool         `parser:"( @'true'"`
	Probability *Expr        `parser:"| ( @@ ':' )?"`
	Assignments []Assignment `parser:"  ( 'true' | @@ ( '&' @@ )* ) )"`
}

// An Assignment's Target ends in a prime.
type Assignment struct {
	Target string `parser:"@Update '='"`
	Value  *Expr  `parser:"@@ ')'"`
}

// Rewards is a reward structure.
type Rewards struct {
	Name  Unquoted `parser:"'rewards' @Quoted?"`
	Items []Reward `parser:"@@* 'endrewards'"`
}

// A Reward is earned in a state, or by the transitions of an action.
type Reward struct {
	Transition bool   `parser:"( @'['"`
	Action     string `parser:"  @Name? ']' )?"`
	Guard      *Expr  `parser:"@@ ':'"`
	Value      *Expr  `parser:"@@ ';'"`
}

var parser = sync.OnceValue(func() *participle.Parser[File] {
	return participle.MustBuild[File](participle.Lexer(language{}), participle.UseLookahead(0))
})

// Parse reads a model, which must be a DTMC.
func Parse(file, text string) (*File, error) {
	if err := checkType(file, text); err != nil {
		return nil, err
	}
	parsed, err := parser().ParseString(file, text)
	if err != nil {
		return nil, explain(err)
	}
	return parsed, nil
}

// checkType goes before the grammar, which lacks what other types of model add.
func checkType(file, text string) error {
	if strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s: the file is empty", file)
	}
	declared, previous := false, ""
	for s := newScanner(file, text); ; {
		token, err := s.Next()
		if err != nil {
			return explain(err)
		}
		other := ""
		switch word := token.Value; word {
		case "dtmc", "probabilistic":
			if declared {
				return Line(token.Pos).Errorf("the model's type is declared twice")
			}
			declared = true
		case "mdp", "nondeterministic", "ctmc", "stochastic", "pta", "pomdp", "popta", "clock", "invariant", "observable", "observables":
			other = word
		case "smg", "csg", "tsg", "lts", "ctmdp", "ma": // of PRISM's relatives, and no keywords
			s.skipSpace()
			if !declared && token.Pos.Column == 1 && isLetter(s.peek(0)) {
				other = word
			}
		case "[":
			if previous == "->" || previous == "+" {
				other = "an interval of probabilities"
			}
		}
		previous = token.Value
		switch {
		case other != "":
			return Line(token.Pos).Errorf("%s is not supported: only discrete-time Markov chains (dtmc) can be checked", other)
		case token.EOF() && !declared:
			return fmt.Errorf("%s: the model declares no type, so PRISM takes it for an MDP; if it is a Markov chain, begin it with dtmc", file)
		case token.EOF():
			return nil
		}
	}
}

// Line returns the line that holds a position.
func Line(at lexer.Position) source.Line { return source.Line{File: at.Filename, Number: at.Line} }

// explain rewords participle's errors, which quote the whole rest of a rule.
func explain(err error) error {
	var located participle.Error
	if !errors.As(err, &located) {
		return err
	}
	message := located.Message()
	var unexpected *participle.UnexpectedTokenError
	if errors.As(err, &unexpected) {
		_, rule, _ := strings.Cut(message, " (expected ")
		message = "unexpected " + describe(unexpected.Unexpected) + expectation(strings.TrimSuffix(rule, ")"))
	}
	return fmt.Errorf("%s: %s", located.Position(), message)
}

func expectation(rule string) string {
	first, _, _ := strings.Cut(rule, " ")
	words := map[string]string{
		"Expr": "an expression", "<name>": "a name", "Definition": "a name", "Variable": "a name", "Module": "a name",
		"Rename": "a name", "Label": "a name in quotes", "Update": "an update", "Assignment": "an update", `("true"`: "an update",
	}
	if strings.HasPrefix(first, `"`) {
		return "; expected " + first
	} else if word, ok := words[first]; ok {
		return "; expected " + word
	}
	return ""
}

func describe(token lexer.Token) string {
	if token.EOF() {
		return "end of the text"
	}
	return fmt.Sprintf("%q", source.Abridge(token.Value))
}
