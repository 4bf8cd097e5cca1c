package main

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by scripts/release. Other builds have the version that Go stamps.
var release string

const versionHelp = `Usage: odds version

Prints the version of odds, the release of Go that built it, and the platform.
`

func versionCommand() *cobra.Command {
	return &cobra.Command{Use: "version", Short: "print the version", Long: versionHelp, RunE: printVersion}
}

func printVersion(_ *cobra.Command, arguments []string) error {
	if len(arguments) > 0 {
		return errors.New("version takes no arguments")
	}
	stamped := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		stamped = info.Main.Version
	}
	_, err := fmt.Printf("odds %s %s %s/%s\n", cmp.Or(release, stamped, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
