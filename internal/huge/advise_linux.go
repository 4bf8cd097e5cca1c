package huge

import "syscall"

// advise is only a hint, so its failure does not matter.
func advise(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
