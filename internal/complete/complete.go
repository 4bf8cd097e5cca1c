// Package complete writes a shell's completion script from a program's own
// commands, flags and help, so that the two cannot drift apart.
package complete

import (
	"embed"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/suggest"
)

//go:embed *.tmpl
var scripts embed.FS

type command struct {
	Name, Summary string
	Words         []string // one of which comes first; with none, the arguments are files
	Flags         []flag
}

type flag struct {
	Name, Short, Usage string
	Value              string // its name in the help, or "" if it needs none
	Choices            []string
}

// File reports whether the value is a path.
func (f flag) File() bool {
	return slices.Contains([]string{"FILE", "PREFIX", "DIR", "FOLDER"}, f.Value)
}

// Spellings lists --name and -n.
func (f flag) Spellings() []string {
	if f.Short == "" {
		return []string{"--" + f.Name}
	}
	return []string{"--" + f.Name, "-" + f.Short}
}

// Write writes the script for a shell.
func Write(w io.Writer, shell string, program cli.Program) error {
	t := template.Must(template.New("").Funcs(template.FuncMap{
		"join": strings.Join,
		"zsh":  strings.NewReplacer(`'`, `'\''`, `\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`, `$`, `\$`, "`", "\\`").Replace,
		"fish": strings.NewReplacer(`'`, `\'`, `\`, `\\`).Replace,
	}).ParseFS(scripts, "*.tmpl"))
	if t.Lookup(shell+".tmpl") == nil {
		return fmt.Errorf("unknown shell %q%s", shell, suggest.Hint(shell, []string{"bash", "zsh", "fish", "powershell"}))
	}
	help := command{Name: "help", Summary: "show a command's flags and examples"}
	var commands []command
	for _, c := range program.Commands {
		commands, help.Words = append(commands, describe(c)), append(help.Words, c.Name)
	}
	return t.ExecuteTemplate(w, shell+".tmpl", append(commands, help))
}

func describe(c cli.Command) command {
	described := command{Name: c.Name, Summary: c.Summary}
	usage, _, _ := strings.Cut(c.Help, "\n\n")
	for _, match := range regexp.MustCompile(`odds `+c.Name+` ([a-z|]+)`).FindAllStringSubmatch(usage, -1) {
		described.Words = append(described.Words, strings.Split(match[1], "|")...)
	}
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	c.Define(flags)
	flags.BoolP("help", "h", false, "show the flags and examples")
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		one := flag{Name: f.Name, Short: f.Shorthand, Usage: usage}
		if f.NoOptDefVal == "" {
			one.Value, one.Choices = value, choices(usage)
		}
		if !f.Hidden {
			described.Flags = append(described.Flags, one)
		}
	})
	return described
}

// choices reads the words of a usage that ends in a list, as in
// "this FORMAT: text (the default), json or go for a test".
func choices(usage string) []string {
	usage = regexp.MustCompile(` \([^)]*\)| for [^,:(]*(\(.*)?$`).ReplaceAllString(usage, "")
	list := regexp.MustCompile(`: ([a-z][\w-]*(?:(?:, or |, | or )[a-z][\w-]*)+)$`).FindStringSubmatch(usage)
	if list == nil {
		return nil
	}
	return regexp.MustCompile(`, or |, | or `).Split(list[1], -1)
}
