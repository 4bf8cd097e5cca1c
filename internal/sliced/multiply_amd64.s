//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// BEGIN starts the sums of a slice at its base, and puts its width in AX.
#define BEGIN \
	VMULPD  (R13), Y3, Y0; \
	LEAQ    (R13)(R14*8), R13; \
	MOVBQZX (BX), AX; \
	TESTQ   AX, AX

// ENTRY adds one entry of each row. Four loads are quicker than a gather on many processors.
#define ENTRY \
	MOVL        (DX), R8; \
	MOVL        4(DX), R9; \
	MOVL        8(DX), R10; \
	MOVL        12(DX), R11; \
	VMOVSD      (SI)(R8*8), X1; \
	VMOVHPD     (SI)(R9*8), X1, X1; \
	VMOVSD      (SI)(R10*8), X2; \
	VMOVHPD     (SI)(R11*8), X2, X2; \
	VINSERTF128 $1, X2, Y1, Y1; \
	VFMADD231PD (R12), Y1, Y0; \
	ADDQ        $16, DX; \
	ADDQ        $32, R12; \
	DECQ        AX

#define FETCH(lane) \
	MOVL       (4*(const_readAhead+lane))(DX), R8; \
	PREFETCHT0 (SI)(R8*8)

#define STORE \
	VMOVUPD Y0, (DI); \
	ADDQ    $32, DI; \
	INCQ    BX; \
	DECQ    CX

// func multiplyAVX2(y, x *float64, widths *uint8, slices int, columns *int32, values *float64, factor float64, base *float64, stride int, prefetch bool)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-73
	MOVQ         y+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         widths+16(FP), BX
	MOVQ         slices+24(FP), CX
	MOVQ         columns+32(FP), DX
	MOVQ         values+40(FP), R12
	VBROADCASTSD factor+48(FP), Y3
	MOVQ         base+56(FP), R13
	MOVQ         stride+64(FP), R14
	CMPB         prefetch+72(FP), $0
	JNE          farSlice

slice:
	BEGIN
	JZ store

entry:
	ENTRY
	JNZ entry

store:
	STORE
	JNZ slice
	VZEROUPPER
	RET

farSlice:
	BEGIN
	JZ farStore

farEntry:
	FETCH(0)
	FETCH(1)
	FETCH(2)
	FETCH(3)
	ENTRY
	JNZ farEntry

farStore:
	STORE
	JNZ farSlice
	VZEROUPPER
	RET
