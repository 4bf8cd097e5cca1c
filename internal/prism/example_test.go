package prism_test

import (
	"context"
	"fmt"
	"log"

	"github.com/odds/odds/explorer"
	"github.com/odds/odds/internal/prism"
)

func Example() {
	model, err := prism.Parse("retry.pm", []byte(`dtmc
		const double loss;
		module sender
			sent : bool;
			[send] !sent -> loss : true + 1-loss : (sent'=true);
		endmodule
		rewards "messages" [send] true : 1; endrewards`))
	if err != nil {
		log.Fatal(err)
	}
	system, err := model.System(prism.Options{Constants: map[string]string{"loss": "0.1"}, Rewards: []string{"messages"}})
	if err != nil {
		log.Fatal(err)
	}
	graph, err := explorer.Explore(context.Background(), system, explorer.Options{})
	if err != nil {
		log.Fatal(err)
	}
	initial := system.InitialStates(graph)[0]
	from, _ := graph.State(initial)
	for edge := range graph.Edges(initial) {
		to, _ := graph.State(edge.Target)
		fmt.Println(system.Describe(to), edge.Probability, edge.Rewards, system.Explain(from, to))
	}
	// Output:
	// (sent=false) 1/10 [1/1] [retry.pm:5: [send] in module sender]
	// (sent=true) 9/10 [1/1] [retry.pm:5: [send] in module sender]
}
