// Explore loads a model and builds its whole chain, and neither solves nor writes
// it. No command of odds stops there.
//
//	explore [--workers N] [--const N=40,K=2] TARGET [CALL]
package main

import (
	"context"
	"fmt"
	"go/constant"
	"log"

	"github.com/spf13/pflag"

	"github.com/odds/odds"
	"github.com/odds/odds/program"
)

func main() {
	workers := pflag.Int("workers", 0, "how many cores to use (default all)")
	constants := pflag.StringToInt64("const", nil, "integer constants")
	pflag.Parse()
	config := program.Config{Target: pflag.Arg(0), Call: pflag.Arg(1)}
	for name, value := range *constants {
		config.Constants = append(config.Constants, program.Constant{Name: name, Value: constant.MakeInt64(value)})
	}
	model, err := odds.Load(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	chain, err := model.Explore(context.Background(), odds.Options{Workers: *workers})
	if err != nil {
		log.Fatal(err)
	}
	if !chain.Report.Complete {
		log.Fatal("the chain is not complete")
	}
	fmt.Printf("%d states, %d transitions, complete\n", chain.Report.States, chain.Report.Transitions)
}
