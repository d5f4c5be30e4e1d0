/* Directives, macros and expressions,
   in a comment of two lines. */
        .equ WIDTH, 4
        .set step, 1
        AREA = WIDTH * HEIGHT
        .equ HEIGHT, 3

        .macro push first, second=ra
        addi sp, sp, -8
        sw \first, 0(sp)
        sw \second, 4(sp)
        .endm

        .macro count_down from:req
        .word \from
        .if \from > 0
        count_down (\from-1)
        .endif
        .endm

        .macro entry name, text, rest:vararg
\name\()_text: .asciz "\text"
        .byte \rest
        .ifb \text
        .exitm
        .endif
        .byte 0xEE
        .endm

        .macro spin register
wait\@: addi \register, \register, -1
        bnez \register, wait\@
        .endm

        .text
start:  push s0
        PUSH s1, s2
        push second=t0, first=t1
        push a0 a1
        spin t0
        spin t1
        .irp register, a0, a1, a2
        mv \register, zero
        .endr
        .irpc digit, 123
        addi t\digit, zero, \digit
        .endr
        addi a0, a0, WIDTH * HEIGHT
        addi a0, a0, 'A'
        .p2align 4
finish: ret
        .balign 16

        .data
        .byte 1, -1, 255, 'x', '\n', 0b101, 017, 0xfF
        .half 1, -2; .short 3; .2byte 4
        .word start, finish - start, . - table, AREA; .long 5; .int 6; .4byte 7
        .dword -8; .quad 0x123456789abcdef0; .8byte 9
        .octa 0x0102030405060708090a0b0c0d0e0f10
        .float 1.5, -0.1, 3, 1e10, 2.5e-3, inf
        .double 0.1, -2, 1e300, .5
        .ascii "a#b;c//d", "\t\"\\\101\x41\0"
        .asciz "one", "two"
        .string ""
        .uleb128 624485; .uleb128 0
        .sleb128 -123456; .sleb128 63; .sleb128 64
        .balign 8, 0xAA
table:  .word 1 + 2 * 3, (1 + 2) * 3, 1 << 2 + 1, 6 | 1 + 1, 7 / 2, -7 / 2, 7 % 4, ~0, !0, !5
        .word 1 < 2, 1 == 2, 1 != 2, 2 >= 2, 1 && 2, 0 || 0, 6 ^ 3, 6 & 3, 256 >> 4, - - 3
        .rept 3
        .byte step
        .set step, step * 2
        .endr
        count_down 3
        entry first, "hello, there", 1, 2, 3
        entry second, , 4
        .word first_text, second_text - first_text
        .ifdef WIDTH
        .byte 1
        .ifndef nothing
        .byte 2
        .else
        .byte 3
        .endif
        .elseif 1
        .byte 4
        .endif
        .ifc a, b
        .byte 5
        .elseif WIDTH == 4
        .byte 6
        .else
        .byte 7
        .endif
        .pushsection .text
        nop; nop; nop; nop
        .popsection
        .fill 3, 2, 0x1234
        .space 3, 7
        .skip AREA
        .zero 2
        .p2align 3,,2
        .align 3
        .org 0x200, 1
1:      .word 1b, 1f
1:      .word 1b
