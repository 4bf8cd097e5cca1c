package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choicesKey is the annotation of a flag that lists its values.
const choicesKey = "choices"

// SetChoices lists the values that a shell offers for a flag.
func SetChoices(flags *pflag.FlagSet, name string, choices ...string) {
	flags.Lookup(name).Annotations = map[string][]string{choicesKey: choices}
}

// takesPath reports whether the flag's value is called FILE or PREFIX.
func takesPath(flag *pflag.Flag) bool {
	value, _ := pflag.UnquoteUsage(flag)
	return value == "FILE" || value == "PREFIX"
}

// registerCompletions leaves cobra's default, which is file names, only to the flags that take a path.
func registerCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !takesPath(flag) {
			choices := cobra.FixedCompletions(flag.Annotations[choicesKey], cobra.ShellCompDirectiveNoFileComp)
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, choices) // fails only for a flag that is unknown or registered
		}
	})
}
