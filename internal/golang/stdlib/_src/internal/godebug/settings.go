package godebug

import "odds/machine"

func init() {}

func (s *Setting) Value() string { return machine.Godebug(s.Name()) }

// The count is only for runtime/metrics, and would tell states apart.
func (s *Setting) IncNonDefault() {}
