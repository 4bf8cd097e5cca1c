package machine

// Drops reports whether nobody will read what is written to an io.Writer.
func Drops(writer any) bool

var nowhere [1]byte

// Nowhere returns a buffer that tells fmt.Append and its like to drop their text.
func Nowhere() []byte { return nowhere[:] }

// IsNowhere reports whether b came from Nowhere.
func IsNowhere(b []byte) bool { return len(b) == 1 && &b[0] == &nowhere[0] }

// Precompute calls work(a, b) on the image, so that the cache which it fills is
// full in every state and shown by none. It does nothing if it is called on the
// image already, or if a or b is on the heap. The caller must then do the work
// itself, and should simply go on to do it in any case.
func Precompute(work func(a, b any), a, b any)

// IsTable reports whether build, which runs once, only fills a table of the
// standard library's, and is guarded by a package-level variable. The guard is
// nil when an initialiser is making it.
func IsTable[Guard, Func any](guard *Guard, build Func) bool
