// Package cli is what the odds command shares with the command line of a
// model: commands and their help, flags, printing and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/suggest"
	"github.com/odds/odds/internal/sys/budget"
)

// The exit statuses.
const (
	Answered   = iota
	Failed     // a threshold is false, or a test failed
	Refused    // bad usage or bad input
	Unfinished // a budget or Ctrl-C came first
)

// An Action carries out a command whose flags are parsed, and returns the exit status.
type Action func(ctx context.Context, arguments []string) (int, error)

// A Command is the first word of a command line.
type Command struct {
	Name, Summary string
	Help          string
	Define        func(*pflag.FlagSet) Action
	// Translate, if not nil, turns another tool's options into flags before they are parsed.
	Translate func(flags *pflag.FlagSet, arguments []string) []string
}

// A Program is a set of commands.
type Program struct {
	Name         string
	Introduction string // what the help says before the commands
	Examples     string // and after them
	Commands     []Command
}

// Run carries out a command line, less the program's name, and returns the exit status.
func (p Program) Run(arguments []string) int {
	signals, stop := withSignals()
	defer stop()
	status, err := p.dispatch(signals, arguments)
	if err != nil {
		status = Refused
		if signals.Err() != nil {
			status, err = Unfinished, errors.New("interrupted")
		} else if budget.Spent(err) {
			status = Unfinished
		}
		_, _ = fmt.Fprintln(Coloured(os.Stderr), "odds:", err)
	}
	return status
}

func (p Program) dispatch(ctx context.Context, arguments []string) (int, error) {
	if len(arguments) == 0 {
		return 0, errors.New("no command given\n\n" + strings.TrimSpace(p.overview()))
	}
	name, arguments := arguments[0], arguments[1:]
	if name == "help" || name == "-h" || name == "--help" {
		if len(arguments) == 0 {
			_, err := fmt.Print(p.overview())
			return Answered, err
		}
		name, arguments = arguments[0], []string{"--help"}
	}
	i := slices.IndexFunc(p.Commands, func(c Command) bool { return c.Name == name })
	if i < 0 {
		var names []string
		for _, c := range p.Commands {
			names = append(names, c.Name)
		}
		return 0, fmt.Errorf("unknown command %q%s", name, suggest.Hint(name, names))
	}
	return p.execute(ctx, p.Commands[i], arguments)
}

func (p Program) execute(ctx context.Context, c Command, arguments []string) (int, error) {
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {}
	act := c.Define(flags)
	if c.Translate != nil {
		arguments = c.Translate(flags, arguments)
	}
	err := flags.Parse(arguments)
	if errors.Is(err, pflag.ErrHelp) {
		help := c.Help
		if flags.HasAvailableFlags() {
			help += "\nFlags:\n" + flags.FlagUsagesWrapped(100)
		}
		_, err := fmt.Print(help)
		return Answered, err
	}
	if err != nil {
		return 0, fmt.Errorf("%w%s\nRun '%s help %s' for usage", err, flagHint(err, flags), p.Name, c.Name)
	}
	return act(ctx, flags.Args())
}

// RefuseEmpty reports a flag that was given as "" or as the number 0, which would pass for not given.
func RefuseEmpty(flags *pflag.FlagSet, names ...string) error {
	for _, name := range names {
		if flag := flags.Lookup(name); flag.Changed && (flag.Value.String() == "" || flag.Value.String() == "0" && flag.Value.Type() != "string") {
			return fmt.Errorf("--%s cannot be %q", name, flag.Value)
		}
	}
	return nil
}

func flagHint(err error, flags *pflag.FlagSet) string {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return ""
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if nearest := suggest.Nearest(unknown.GetSpecifiedName(), names); nearest != "" {
		return "; did you mean --" + nearest + "?"
	}
	return ""
}

func (p Program) overview() string {
	var text strings.Builder
	text.WriteString(p.Introduction + "\nCommands:\n")
	for _, c := range p.Commands {
		fmt.Fprintf(&text, "  %-11s%s\n", c.Name, c.Summary)
	}
	fmt.Fprintf(&text, "\nExamples:\n%s\nRun '%s help COMMAND' for a command's flags.\n", p.Examples, p.Name)
	return text.String()
}
