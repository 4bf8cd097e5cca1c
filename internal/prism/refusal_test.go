package prism_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/odds/odds/internal/prism"
)

func TestBadModels(t *testing.T) {
	command := func(text string) string { return "dtmc module m x:[0..2]; b:bool;\n" + text + "\nendmodule" }
	beside := func(text string) string { return "dtmc module m x:[0..2]; endmodule\n" + text }
	doubling := func(first, step string) string {
		for i := range 100 {
			first += fmt.Sprintf(step, i+1, i, i)
		}
		return beside(first)
	}
	for _, test := range [][2]string{
		{command("[] true -> (x'=x+1);"), "m.pm:2: the update sets x to 3, outside [0..2], in state (x=2, b=false)"},
		{command("[] true -> (x'=-1);"), "m.pm:2: the update sets x to -1"},
		{command("[] true -> 0.5:(x'=1) + 0.4999:true;"), "m.pm:2: the probabilities sum to 0.9999, not 1, in state (x=0, b=false)"},
		{command("[] true -> 1.5:(x'=1) + -0.5:true;"), "m.pm:2: -0.5 is not a probability"},
		{command("[] true -> x/x:true;"), "m.pm:2: NaN is not a probability"},
		{command("[] (x+65536)*65536>0 -> true;"), "m.pm:2: the result of * does not fit"},
		{command("[] pow(2,x-1)>0 -> true;"), "negative power -1"},
		{command("[] floor(1/x)>0 -> true;"), "the result of floor does not fit"},
		{command("[] x -> true;"), "m.pm:2: a guard must have type bool, not int"},
		{command("[] b -> (x'=4/2);"), "the new value of x must have type int, not double"},
		{command("[] b=1 -> true;"), "= cannot mix bool and int"},
		{command("[] mod(1.0,2)=1 -> true;"), "mod cannot be applied to type double"},
		{command("[] flor(x)=1 -> true;"), "did you mean floor?"},
		{command("[] pow(x)=1 -> true;"), "pow takes 2 arguments"},
		{command("[] z=1 -> true;"), "m.pm:2: z is not declared"},
		{command("[] b -> (x'=1) & (x'=2);"), "sets x twice"},
		{command("[] b -> (x'=1) + (x'=2);"), "each needs a probability"},
		{command("[] b -> x'=1;"), "m.pm:2:10: an update goes in parentheses"},
		{command("[] b -> (x'=1)"), `m.pm:3:1: unexpected "endmodule"; expected ";"`},
		{command("[] b -> (x'=);"), `m.pm:2:13: unexpected ")"; expected an expression`},
		{command("[] b -> 0.5*:true;"), `unexpected ":"; expected an expression`},
		{command("[] b -> [0.4,0.6]:true;"), "m.pm:2: an interval of probabilities is not supported"},
		{command("[] b -> 0.5:true + [0.4,0.6]:true;"), "m.pm:2: an interval of probabilities is not supported"},
		{command("[] x==1 -> true;"), `m.pm:2:6: unexpected "="`},
		{command("[] x=9999999999 -> true;"), "does not fit in a 32-bit int"},
		{command("[] x=1e999999999 -> true;"), "too many digits"},
		{command("[] b \u2192 true;"), "allowed only in a comment"},
		{beside("module n y:bool; [] y -> (x'=1); endmodule"), "cannot change x, which belongs to m"},
		{beside("global g:bool; module n [a] g -> (g'=false); endmodule"), "cannot change the global variable g"},
		{beside("module n = m [y=z] endmodule"), "must rename the variable x"},
		{beside("module n = n [x=z] endmodule"), "no module n to copy"},
		{beside("formula f=1; module n = m [x=y, f=g] endmodule"), "the formula f cannot be part of a renaming"},
		{beside("const x=1;"), "already declared"},
		{beside("const a=b; const b=a;"), "defined in terms of itself"},
		{beside("formula f=f+1;"), "defined in terms of itself"},
		{beside("const a=x;"), "x is a variable"},
		{beside("const a=mod(1,0);"), "m.pm:2: the divisor of mod is 0"},
		{beside("global g:[2..1];"), "is empty"},
		{beside("global g:[0..1] init 2;"), "outside [0..1]"},
		{beside(`label "init"=true;`), "built in"},
		{beside(`rewards [a] true:1; endrewards`), "no command has the action a"},
		{beside("module n endmodule system m ||| n endsystem"), "system ... endsystem is supported only"},
		{beside("global g:bool init true; init true endinit"), "though the model has init"},
		{beside("init x>2 endinit"), "holds in no state"},
		{beside("global g:int; global h:int; init true endinit"), "holds in more than 100000000 states"},
		{beside("global g:int; init " + strings.Repeat("pow(1.0,x)+", 50) + "g=0.5 endinit"), "too many states to search"},
		{beside("formula f=" + strings.Repeat("(", 100_000) + "1" + strings.Repeat(")", 100_000) + ";"), "nested more than"},
		{beside("formula f=" + strings.Repeat("!", 100_000) + "true;"), "nested more than"},
		{beside("formula f=" + strings.Repeat("x+", 100_000) + "x;"), "nested more than"},
		{doubling("formula f0=x;", "formula f%d=f%d+f%d;"), "with its formulas written out"},
		{doubling("const double c0=0.3;", "const double c%d=c%d*c%d;"), "a fraction of more than"},
		{"mdp module m endmodule", "m.pm:1: mdp is not supported"},
		{"stochastic module m endmodule", "stochastic is not supported"},
		{"pta module m c:clock; endmodule", "pta is not supported"},
		{"smg\nplayer p m endplayer", "smg is not supported"},
		{"module m endmodule", "declares no type"},
		{"\n", "m.pm: the file is empty"},
		{"dtmc", "has no module"},
	} {
		_, err := tryText(t, test[0], prism.Options{})
		wantError(t, err, test[1])
	}
}

func TestBadFiles(t *testing.T) {
	for _, test := range [][3]string{
		{".tra", "", "m.tra:1: the file is empty"},
		{".tra", "2 2\n0 1 0.5\n1 1 1", "m.tra:2: out of state 0, the probabilities sum to 0.5, not 1"},
		{".tra", "2 3\n0 1 1.5\n0 0 -0.5\n1 1 1", "m.tra:3: the probability -0.5 is negative"},
		{".tra", "# c\n2 3\n0 1 1\n1 1 1", "m.tra:2: the header claims 3 transitions, but the file has 2"},
		{".tra", "2 1\n0 2 1", "m.tra:2: there is no state 2: the states are 0 to 1"},
		{".tra", "2 1\n0 -1 1", "m.tra:2: there is no state -1"},
		{".tra", "2 2\n0 1 1\n-1 0 1", "m.tra:2: there is no state 1: the states are -1 to 0"},
		{".tra", "2 1\n0 1 1/0", "is not a decimal or a fraction"},
		{".tra", "2 1\n0 1 NaN", "is not a decimal or a fraction"},
		{".tra", "2 1\n0 1 0x1", "is not a decimal or a fraction"},
		{".tra", "2 1\n0 1 1,0", "write a decimal point"},
		{".tra", "2 1\n0 0 1 1", `m.tra:2: expected "source target probability"`},
		{".tra", "1000000000000 1\n0 0 1", "the header claims 1000000000000"},
		{".tra", "2000000000 1\n0 0 1", "far more than"},
		{".tra", "2000000000 2000000000\n0 0 1", "but the file has 1"},
		{".tra", "2 2 2\n0 0 1 1", "an MDP's"},
		{".tra", "# Transitions (CTMC)\n1 1\n0 0 1", "only a DTMC"},
		{".sta", "(x)\n0:(1)", "without state 1"},
		{".sta", "(x)\n0:(1)\n0:(2)", "m.sta:3: state 0 is listed twice"},
		{".sta", "(x)\n0:(1)\n1:(true)", "an integer in one state and a boolean in another"},
		{".sta", "(x,y)\n0:(1)", "1 values for 2 variables"},
		{".sta", "(x,x)", "named twice"},
		{".lab", "0=\"init\"\n0: 1", `m.lab:2: no label has the number "1"`},
		{".lab", "0=\"init\"\n2: 0", "there is no state 2"},
		{".lab", "0=\"init\"", `no state has the label "init"`},
		{".lab", `0="a" 0="b"`, "repeats a name or a number"},
		{".srew", "3 0", "claims 3 states"},
		{".srew", "2 2\n0 1", "claims 2 rewards"},
		{".srew", "2 1\n0 -1", "the reward -1 is negative"},
		{".trew", "2 1\n1 0 1", "no transition from 1 to 0"},
		{".trew", "2 2\n1 1 1\n1 1 2", "m.trew:3: the transition from 1 to 1 has another reward"},
		{".trew", "2 1\n0 1 1", "unclear which earn this reward; give each a line, with 0 for none, or export with prism -hybrid"},
	} {
		files := map[string]string{".tra": "2 3\n0 1 0.5 a\n0 1 0.5 b\n1 1 1"}
		files[test[0]] = test[1]
		_, _, err := tryFile(t, save(t, files))
		wantError(t, err, test[2])
	}
}
