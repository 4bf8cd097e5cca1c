//go:build !purego

#include "textflag.h"

// A tile of c stays in registers while it takes every pivot, in order, by fused
// multiply-adds. Tiles are 4 rows or 1, by 12 columns or a masked 4.
//
//	R8   stride in bytes      R9   3 strides
//	R10  c, R11 b: at the first of the columns in hand
//	R12  columns left         R13  rows left
//	DI   c, SI a: at the first of the rows in hand
//	AX   a, BX b: at the pivot in hand
//	CX   pivots left

// Four lanes that are on, then three that are off.
DATA lanes<>+0(SB)/8, $-1
DATA lanes<>+8(SB)/8, $-1
DATA lanes<>+16(SB)/8, $-1
DATA lanes<>+24(SB)/8, $-1
GLOBL lanes<>(SB), RODATA|NOPTR, $56

#define FIRST_ROWS \
	MOVQ R10, DI; \
	MOVQ a+8(FP), SI; \
	MOVQ rows+32(FP), R13

#define FIRST_PIVOT \
	MOVQ SI, AX; \
	MOVQ R11, BX; \
	MOVQ depth+40(FP), CX

#define NEXT_PIVOT(loop) \
	ADDQ $8, AX; \
	ADDQ R8, BX; \
	DECQ CX; \
	JNZ  loop

#define NEXT_ROWS(count) \
	LEAQ (DI)(R8*count), DI; \
	LEAQ (SI)(R8*count), SI; \
	SUBQ $count, R13

#define LOAD12(at, x, y, z) \
	LEAQ    at, DX; \
	VMOVUPD (DX), x; \
	VMOVUPD 32(DX), y; \
	VMOVUPD 64(DX), z

#define STORE12(at, x, y, z) \
	LEAQ    at, DX; \
	VMOVUPD x, (DX); \
	VMOVUPD y, 32(DX); \
	VMOVUPD z, 64(DX)

#define LOAD_B12 \
	VMOVUPD (BX), Y12; \
	VMOVUPD 32(BX), Y13; \
	VMOVUPD 64(BX), Y14

#define ADD12(factor, x, y, z) \
	VBROADCASTSD factor, Y15; \
	VFMADD231PD  Y12, Y15, x; \
	VFMADD231PD  Y13, Y15, y; \
	VFMADD231PD  Y14, Y15, z

#define ADD4(factor, x) \
	VBROADCASTSD factor, Y15; \
	VFMADD231PD  Y12, Y15, x

// func addProductAVX2(c, a, b *float64, stride, rows, depth, cols int)
TEXT ·addProductAVX2(SB), NOSPLIT, $0-56
	MOVQ stride+24(FP), R8
	SHLQ $3, R8
	LEAQ (R8)(R8*2), R9
	MOVQ c+0(FP), R10
	MOVQ b+16(FP), R11
	MOVQ cols+48(FP), R12

wide:
	CMPQ R12, $12
	JLT  narrow
	FIRST_ROWS

wideFour:
	CMPQ R13, $4
	JLT  wideOne
	LOAD12((DI), Y0, Y1, Y2)
	LOAD12((DI)(R8*1), Y3, Y4, Y5)
	LOAD12((DI)(R8*2), Y6, Y7, Y8)
	LOAD12((DI)(R9*1), Y9, Y10, Y11)
	PREFETCHT1 184(DI)
	PREFETCHT1 184(DI)(R8*1)
	PREFETCHT1 184(DI)(R8*2)
	PREFETCHT1 184(DI)(R9*1)
	FIRST_PIVOT
	PCALIGN $32

wideFourPivot:
	LOAD_B12
	ADD12((AX), Y0, Y1, Y2)
	ADD12((AX)(R8*1), Y3, Y4, Y5)
	ADD12((AX)(R8*2), Y6, Y7, Y8)
	ADD12((AX)(R9*1), Y9, Y10, Y11)
	NEXT_PIVOT(wideFourPivot)
	STORE12((DI), Y0, Y1, Y2)
	STORE12((DI)(R8*1), Y3, Y4, Y5)
	STORE12((DI)(R8*2), Y6, Y7, Y8)
	STORE12((DI)(R9*1), Y9, Y10, Y11)
	NEXT_ROWS(4)
	JMP wideFour

wideOne:
	TESTQ R13, R13
	JZ    wideDone
	LOAD12((DI), Y0, Y1, Y2)
	FIRST_PIVOT

wideOnePivot:
	LOAD_B12
	ADD12((AX), Y0, Y1, Y2)
	NEXT_PIVOT(wideOnePivot)
	STORE12((DI), Y0, Y1, Y2)
	NEXT_ROWS(1)
	JMP wideOne

wideDone:
	ADDQ $96, R10
	ADDQ $96, R11
	SUBQ $12, R12
	JMP  wide

narrow:
	TESTQ R12, R12
	JLE   done

	// Y14 masks the first min(4, columns left) lanes.
	MOVQ    $4, DX
	CMPQ    R12, DX
	CMOVQLT R12, DX
	NEGQ    DX
	LEAQ    lanes<>+32(SB), AX
	VMOVDQU (AX)(DX*8), Y14
	FIRST_ROWS

narrowFour:
	CMPQ       R13, $4
	JLT        narrowOne
	VMASKMOVPD (DI), Y14, Y0
	VMASKMOVPD (DI)(R8*1), Y14, Y1
	VMASKMOVPD (DI)(R8*2), Y14, Y2
	VMASKMOVPD (DI)(R9*1), Y14, Y3
	FIRST_PIVOT

narrowFourPivot:
	VMASKMOVPD (BX), Y14, Y12
	ADD4((AX), Y0)
	ADD4((AX)(R8*1), Y1)
	ADD4((AX)(R8*2), Y2)
	ADD4((AX)(R9*1), Y3)
	NEXT_PIVOT(narrowFourPivot)
	VMASKMOVPD Y0, Y14, (DI)
	VMASKMOVPD Y1, Y14, (DI)(R8*1)
	VMASKMOVPD Y2, Y14, (DI)(R8*2)
	VMASKMOVPD Y3, Y14, (DI)(R9*1)
	NEXT_ROWS(4)
	JMP        narrowFour

narrowOne:
	TESTQ      R13, R13
	JZ         narrowDone
	VMASKMOVPD (DI), Y14, Y0
	FIRST_PIVOT

narrowOnePivot:
	VMASKMOVPD (BX), Y14, Y12
	ADD4((AX), Y0)
	NEXT_PIVOT(narrowOnePivot)
	VMASKMOVPD Y0, Y14, (DI)
	NEXT_ROWS(1)
	JMP        narrowOne

narrowDone:
	ADDQ $32, R10
	ADDQ $32, R11
	SUBQ $4, R12
	JMP  narrow

done:
	VZEROUPPER
	RET
