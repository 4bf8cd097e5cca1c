package os

import (
	"unsafe"

	"odds/machine"
)

// oddsUnknownName returns a string whose length is unknown, so that it can be stored and
// logged but not read. A single run gets the usual name.
func oddsUnknownName(what, function, usual string) string {
	const longest = 4096
	advice := "give one with --stub '" + function + `=func() (string, error) { return "` + usual + `", nil }'`
	header := (*[2]int)(unsafe.Pointer(&usual))
	header[1] = int(machine.Unknown(what, advice, 1, longest, int64(len(usual))))
	return usual
}

func Hostname() (string, error) {
	return oddsUnknownName("the name of the host", "os.Hostname", "localhost"), nil
}

// protobuf hashes the executable before any message is used, and does without if it cannot.
const (
	oddsExecutable = "/program"
	oddsHasher     = "google.golang.org/protobuf/internal/detrand"
)

func Executable() (string, error) {
	if machine.CallerPackage() == oddsHasher {
		return oddsExecutable, nil
	}
	return oddsUnknownName("the path of the executable", "os.Executable", oddsExecutable), nil
}

func Open(name string) (*File, error) {
	if machine.CallerPackage() != oddsHasher {
		return original_Open(name)
	}
	machine.Assume("protobuf cannot read the executable, so its text has none of the spaces that it adds in some builds")
	return nil, &PathError{Op: "open", Path: name, Err: ErrPermission}
}
