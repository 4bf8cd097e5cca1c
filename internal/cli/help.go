package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/suggest"
)

func (p Program) overview() string {
	var text strings.Builder
	text.WriteString(p.Introduction + "\nCommands:\n")
	for _, cmd := range p.Commands {
		fmt.Fprintf(&text, "  %-11s%s\n", cmd.Name(), cmd.Short)
	}
	fmt.Fprintf(&text, "\nExamples:\n%s\nRun '%s help COMMAND' for a command's flags.\n", p.Examples, p.Name)
	return text.String()
}

func printHelp(cmd *cobra.Command) {
	fmt.Print(cmd.Long)
	if flags := cmd.LocalNonPersistentFlags(); flags.HasAvailableFlags() {
		flags.SortFlags = false
		fmt.Print("\nFlags:\n", flags.FlagUsagesWrapped(100))
	}
}

// helpCommand replaces cobra's, which exits with 0 for an unknown command.
func (p Program) helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "help",
		Short:     "show a command's flags and examples",
		Long:      p.overview(),
		ValidArgs: p.names(),
		RunE: func(help *cobra.Command, arguments []string) error {
			if len(arguments) == 0 {
				return help.Help()
			}
			i := slices.Index(p.names(), arguments[0])
			if i < 0 {
				return p.refuseCommand(help, arguments)
			}
			return p.Commands[i].Help()
		},
	}
}

func (p Program) names() []string {
	var names []string
	for _, cmd := range p.Commands {
		names = append(names, cmd.Name())
	}
	return names
}

// refuseCommand explains arguments that do not begin with a command.
func (p Program) refuseCommand(cmd *cobra.Command, arguments []string) error {
	if len(arguments) == 0 || cmd.ArgsLenAtDash() == 0 {
		return errors.New("no command given\n\n" + strings.TrimSpace(p.overview()))
	}
	return fmt.Errorf("unknown command %q%s", arguments[0], suggest.Hint(arguments[0], p.names()))
}

func (p Program) explainFlagError(cmd *cobra.Command, err error) error {
	help := p.Name + " help"
	if cmd.HasParent() {
		help += " " + cmd.Name()
	}
	return fmt.Errorf("%w%s\nRun '%s' for usage", err, flagHint(err, cmd.Flags()), help)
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
