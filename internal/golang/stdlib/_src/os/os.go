package os

import (
	"internal/poll"

	"odds/machine"
)

func init() {}

var Args = []string{"program"}

var (
	oddsOutput = file{name: "/dev/stdout", pfd: poll.FD{Sysfd: 1}}
	oddsErrors = file{name: "/dev/stderr", pfd: poll.FD{Sysfd: 2}}

	Stdin  = &File{&file{name: "/dev/stdin"}}
	Stdout = &File{&oddsOutput}
	Stderr = &File{&oddsErrors}
)

func (f *File) write(b []byte) (int, error) {
	switch f.file {
	case &oddsOutput:
		machine.Write(1, b)
	case &oddsErrors:
		machine.Write(2, b)
	default:
		oddsRefuseFile()
	}
	return len(b), nil
}

func (f *File) read([]byte) (int, error) {
	oddsRefuseFile()
	return 0, nil
}

func oddsRefuseFile() { machine.RefuseCall("uses a file, which odds does not model") }

func (f *File) Sync() error { return f.checkValid("sync") }

func Exit(code int) { machine.Exit(code) }

func Getpid() int {
	return int(machine.Unknown("the id of the process", "replace the call with --stub 'os.Getpid=1000'", 1, 1<<22, 1000))
}

// nextRandom names a temporary file, so it refuses before it would draw.
func nextRandom() string {
	oddsRefuseFile()
	return ""
}
