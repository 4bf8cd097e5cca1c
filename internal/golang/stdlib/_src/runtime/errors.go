//odds:declarations-only

package runtime

// The machine makes these errors from their text.
type (
	errorString        string
	plainError         string
	boundsError        string
	TypeAssertionError struct{ message string }
)

func (errorString) RuntimeError()         {}
func (plainError) RuntimeError()          {}
func (boundsError) RuntimeError()         {}
func (*TypeAssertionError) RuntimeError() {}
func (*PanicNilError) RuntimeError()      {}

func (e errorString) Error() string         { return "runtime error: " + string(e) }
func (e plainError) Error() string          { return string(e) }
func (e boundsError) Error() string         { return "runtime error: " + string(e) }
func (e *TypeAssertionError) Error() string { return e.message }
