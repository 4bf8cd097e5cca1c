package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/odds/odds/internal/suggest"
)

const completionHelp = `Usage: odds completion bash|zsh|fish|powershell

Add the line for your shell to its start-up file:
  ~/.bashrc                   eval "$(odds completion bash)"
  ~/.zshrc, after compinit    eval "$(odds completion zsh)"
  ~/.config/fish/config.fish  odds completion fish | source
  $PROFILE                    odds completion powershell | Out-String | Invoke-Expression
`

// bashWords replaces the one function of cobra's script that needs the package
// bash-completion, which macOS and most containers lack. The script evaluates the
// arguments, so they are quoted: a Tab after "> FILE" must not empty that file.
const bashWords = `
__odds_init_completion() {
    local line=${COMP_LINE:0:COMP_POINT} i
    read -ra words <<<"$line"
    cur=${line##*[[:space:]]}
    for ((i = 1; i < ${#words[@]}; i++)); do
        words[i]=$(printf %q "${words[i]}")
    done
    [[ -n $cur ]] || words+=('')
    cword=$((${#words[@]} - 1))
}
`

func completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion",
		Short:     "print a script that completes commands and flags in a shell",
		Long:      completionHelp,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE:      printCompletion,
	}
}

func printCompletion(cmd *cobra.Command, arguments []string) error {
	if len(arguments) != 1 {
		return errors.New("completion needs one shell: bash, zsh, fish or powershell")
	}
	switch shell := arguments[0]; shell {
	case "bash":
		if err := cmd.Root().GenBashCompletionV2(os.Stdout, true); err != nil {
			return err
		}
		_, err := os.Stdout.WriteString(bashWords)
		return err
	case "zsh":
		return cmd.Root().GenZshCompletion(os.Stdout)
	case "fish":
		return cmd.Root().GenFishCompletion(os.Stdout, true)
	case "powershell":
		return cmd.Root().GenPowerShellCompletionWithDesc(os.Stdout)
	default:
		return fmt.Errorf("unknown shell %q%s", shell, suggest.Hint(shell, cmd.ValidArgs))
	}
}
