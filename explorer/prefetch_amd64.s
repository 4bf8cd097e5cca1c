#include "go_asm.h"
#include "textflag.h"

// func prefetch(buckets *[lead]*bucket)
TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ buckets+0(FP), AX
	MOVQ $const_prefetchSteps, CX

next:
	MOVQ       (AX), BX
	PREFETCHT0 (BX)
	ADDQ       $8, AX
	DECQ       CX
	JNZ        next
	RET
