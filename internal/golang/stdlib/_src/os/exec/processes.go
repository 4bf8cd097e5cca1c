package exec

import "odds/machine"

// With no PATH, Go's own code would report that the command does not exist.

func oddsRefuse() { machine.RefuseCall("uses another process, which odds does not model") }

func Command(name string, arg ...string) *Cmd {
	oddsRefuse()
	return nil
}

func LookPath(file string) (string, error) {
	oddsRefuse()
	return "", nil
}
