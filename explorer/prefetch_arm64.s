#include "go_asm.h"
#include "textflag.h"

// func prefetch(buckets *[lead]*bucket)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVD buckets+0(FP), R0
	MOVD $const_prefetchSteps, R2

next:
	MOVD.P 8(R0), R1
	PRFM   (R1), PLDL1KEEP
	SUB    $1, R2
	CBNZ   R2, next
	RET
