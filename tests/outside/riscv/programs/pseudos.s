# Every pseudo-instruction that GNU as has too.
        .text
top:    nop
        la a0, value
        lla a1, value+2048
        la a2, top
        la a3, 0x12345
        mv s0, s1
        move s2, s3
        neg t0, t1
        not t2, t3
        seqz a0, a1; snez a0, a1; sltz a0, a1; sgtz a0, a1
        sgt a0, a1, a2; sgtu a0, a1, a2
        add a0, a1, 5; and a0, a1, -5; or a0, a1, 7; xor a0, a1, 9
        slt a0, a1, 3; sltu a0, a1, 4; sll a0, a1, 5; srl a0, a1, 6; sra a0, a1, 7
        sext.b a0, a1; sext.h a0, a1; zext.b a0, a1; zext.h a0, a1
        lw a0, value; lh a1, value+2; lhu a2, value; lb a3, value+3; lbu a4, value
        sw a0, value, t0; sh a0, value, t1; sb a0, value, t2
        flw fa0, value, t0; fld fa1, value, t1; fsw fa2, value, t2; fsd fa3, value, t3
        lw a0, (a1); sw a0, (sp); lw a0, (4*2)(a1)
        lui a0, %hi(value+0x800)
        addi a0, a0, %lo(value+0x800)
        lw a1, %lo(value)(a0)
        sw a1, %lo(value+4)(a0)
1:      auipc a0, %pcrel_hi(value)
2:      auipc a1, %pcrel_hi(value+0x900)
        addi a0, a0, %pcrel_lo(1b)
        sw a2, %pcrel_lo(2b)(a1)
        beqz a0, top; bnez a0, 1f; bltz a0, top; bgez a0, 1f; bgtz a0, top; blez a0, 1f
1:      bgt a0, a1, 1b; ble a0, a1, top; bgtu a0, a1, 1b; bleu a0, a1, top
        j top; jal top; jal t0, f1
        jr t0; jr t0, 8; jr 8(t0); jalr t0; jalr t0, 8; jalr 8(t0)
        jalr a0, t0; jalr a0, t0, -4; ret
        call top; call t0, top; tail top; jump top, t2
        call f1; call f1@plt
f1:     la a0, f1+4
        fmv.s fa0, fa1; fneg.s fa0, fa1; fabs.s fa0, fa1
        fmv.d fa0, fa1; fneg.d fa0, fa1; fabs.d fa0, fa1
        fgt.s a0, fa0, fa1; fge.s a0, fa0, fa1; fgt.d a0, fa0, fa1; fge.d a0, fa0, fa1
        fmv.x.s a0, fa0; fmv.s.x fa0, a0
        fadd.s fa0, fa1, fa2; fcvt.w.d a0, fa0; fcvt.s.d fa0, fa1; fmadd.d fa0, fa1, fa2, fa3
        scall; sbreak; fence
        csrr a0, fcsr; csrw fcsr, a0; csrs frm, a0; csrc fflags, a0; csrr a0, 0x340
        csrwi fcsr, 1; csrsi frm, 2; csrci fflags, 3; csrw fcsr, 4; csrrs a0, fcsr, 5
        frcsr a0; frsr a0; frrm a0; frflags a0
        fscsr a0; fscsr a0, a1; fssr a0; fsrm a0; fsrm a0, a1; fsflags a0; fsflags a0, a1
        fsrmi 1; fsrmi a0, 2; fsflagsi 3; fsflagsi a0, 4
        rdcycle a0; rdtime a0; rdinstret a0; rdcycleh a0; rdtimeh a0; rdinstreth a0

        # Branches that cannot reach in one instruction.
        beq a0, a1, far; bgtz a0, far; bleu a0, a1, far
        .rept 1100
        nop
        .endr
far:    bnez a0, top

        .data
value:  .word 1, 2, 3, 4
