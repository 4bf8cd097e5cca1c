package show

import (
	"os/exec"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"[a b] é": "[a b] é", "": `""`, " a": `" a"`, "a\nb": `"a\nb"`, "\x1b[2J": `"\x1b[2J"`, "\xff": `"\xff"`, "a\u202eb": `"a\u202eb"`,
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestCommand(t *testing.T) {
	for want, words := range map[string][]string{
		`odds --const n=3 'F(n)'`: {"odds", "--const", "n=3", "F(n)"},
		`'a=b' c=d`:               {"a=b", "c=d"},
		`x '' 'it'\''s' $'\012'`:  {"x", "", "it's", "\n"},
	} {
		if got := Command(words...); got != want {
			t.Errorf("Command(%q) = %s, want %s", words, got, want)
		}
	}
}

func TestCommandSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	words := []string{"", "a b", "it's", "$(echo x)", "`x`", "*", "~", "a=b", "line\nbreak\\", "\xff\x1b'", "é", "{a,b}", "#"}
	output, err := exec.Command("bash", "-c", `printf '%s\0' `+Command(words...)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(output) != want {
		t.Errorf("got %q, %v; want %q", output, err, want)
	}
}
