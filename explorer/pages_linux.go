package explorer

import "syscall"

// adviseHugePages is only a hint, so its failure does not matter.
func adviseHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
