package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/odds/odds/internal/cli"
	"github.com/odds/odds/internal/report/junit"
	"github.com/odds/odds/internal/sys/budget"
	"github.com/odds/odds/mbt/tls13"
)

const tlsHelp = `Usage: odds tls server HOST:PORT [flags]
       odds tls client [flags] -- COMMAND [ARGUMENT ...]

Plays the other side of many handshakes, some with one planted violation, and
reports each rule that the peer breaks. Where RFC 8446 and RFC 9846 differ, it may
follow either. Test only your own servers: the tests are malformed on purpose, and
may crash one.

COMMAND runs without a shell, once for each test. In its words, {host} and {port}
stand for where to connect, on loopback, and {ca} for the authority to trust.

Examples:
  odds tls server 127.0.0.1:4433 --accept tls-accepted.txt --junit report.xml
  odds tls client -- openssl s_client -connect {host}:{port} -CAfile {ca} -verify_return_error -verify_ip {host}

Exit status:
  0  no MUST is broken, other than those accepted
  1  a MUST is broken
  2  bad usage, or no valid handshake went through
  3  the run was cut short, or too many tests had no verdict
`

func tlsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "tls", Short: "test a TLS 1.3 server or client against RFC 8446 and RFC 9846", Long: tlsHelp, ValidArgs: []string{"server", "client"}}
	flags := cmd.Flags()
	f := tlsFlags{options: tls13.Options{Timeout: tls13.DefaultTimeout}}
	o := &f.options
	flags.StringVar(&o.ServerName, "sni", "", "send this server `NAME` (default HOST, unless it is an IP address)")
	flags.StringSliceVar(&o.Protocols, "alpn", nil, "offer or select these `PROTOCOLS`, such as h2,http/1.1")
	flags.StringVar(&o.CertFile, "cert", "", "show the certificate in this PEM `FILE` to a server that asks")
	flags.StringVar(&o.KeyFile, "key", "", "the PEM `FILE` of that certificate's key (default the same file)")
	flags.StringVar(&o.AcceptFile, "accept", "", "let the findings whose ids are in `FILE` pass")
	flags.IntVarP(&o.Strength, "strength", "t", tls13.DefaultStrength, "combine every `N` parameters; 1 tries each value and violation alone")
	flags.Uint64Var(&o.Seed, "seed", 0, "the `SEED` of the combinations")
	flags.StringVar(&o.Only, "only", "", "learn the peer, and then run only this `TEST`, as a finding gives it")
	flags.Var((*cli.Seconds)(&o.Timeout), "timeout", "wait this `TIME` for a reply")
	var limits cli.Budget
	limits.Define(flags, "stop")
	flags.IntVar(&o.Workers, "workers", 1, fmt.Sprintf("keep `N` connections open at once, at most %d", tls13.MaxWorkers))
	f.junit = f.files.DefineJUnit(flags)
	f.html = definePage(flags, &f.files)
	f.flags = flags
	f.output.Define(flags)
	cmd.RunE = cli.RunE(limits.Limit(f.test))
	return cmd
}

type tlsFlags struct {
	options     tls13.Options
	flags       *pflag.FlagSet
	files       cli.Files
	junit, html *cli.FileFlag
	output      cli.Output
}

func (f *tlsFlags) test(ctx context.Context, arguments []string) (int, error) {
	if err := f.validate(arguments); err != nil {
		return 0, err
	}
	report, err := f.run(ctx, arguments)
	if err != nil {
		// An earlier run's file would tell CI that all is well.
		return 0, errors.Join(err, f.junit.Save(junit.Untested("TLS 1.3 "+arguments[0], "the run", err).Write))
	}
	if !report.Complete && ctx.Err() != nil {
		report.Notes = append(report.Notes, "the run was cut short: "+budget.Why(ctx))
	}
	err = f.output.Print(report, report.Notes)
	return cli.Status(report.Failed(), report.Complete), errors.Join(err, f.junit.Save(report.WriteJUnit), f.html.Save(tlsPage(report).Write))
}

func (f *tlsFlags) run(ctx context.Context, arguments []string) (*tls13.Report, error) {
	show := f.output.StatusLine()
	defer show("")
	f.options.Progress = func(tests int) { show(fmt.Sprint(tests, " tests")) }
	if arguments[0] == "server" {
		return tls13.TestServer(ctx, arguments[1], f.options)
	}
	return tls13.TestClient(ctx, arguments[1:], f.options)
}

func (f *tlsFlags) validate(arguments []string) error {
	switch o := f.options; {
	case (len(arguments) != 2 || arguments[0] != "server") && (len(arguments) < 2 || arguments[0] != "client"):
		return errors.New("expected server HOST:PORT, or client -- COMMAND ...\nRun 'odds help tls' for usage")
	case o.Strength < 1 || o.Workers < 1 || o.Timeout <= 0:
		return errors.New("--strength, --workers and --timeout must be positive")
	}
	return cmp.Or(cli.RefuseEmpty(f.flags, "html"), f.files.Check(cli.CommandFiles(arguments[1:])...))
}
