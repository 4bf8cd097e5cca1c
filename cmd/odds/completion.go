package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/complete"
)

// completionCommand reads the program only when it runs, so it may be one of its commands.
func completionCommand(program *cli.Program) cli.Command {
	return cli.Command{
		Name:    "completion",
		Summary: "print a script that completes commands and flags in a shell",
		Help: `Usage: odds completion bash|zsh|fish|powershell

Add the line for your shell to its start-up file:
  ~/.bashrc                   eval "$(odds completion bash)"
  ~/.zshrc, after compinit    eval "$(odds completion zsh)"
  ~/.config/fish/config.fish  odds completion fish | source
  $PROFILE                    odds completion powershell | Out-String | Invoke-Expression
`,
		Define: func(*pflag.FlagSet) cli.Action {
			return func(_ context.Context, arguments []string) (int, error) {
				if len(arguments) != 1 {
					return 0, errors.New("completion needs one shell: bash, zsh, fish or powershell")
				}
				return cli.Answered, complete.Write(os.Stdout, arguments[0], *program)
			}
		},
	}
}
