; What runs around each random sequence. The test defines the names in capitals.

%macro begin 1
        mov     esi, %1
        call    load
%endmacro

%macro finish 1                         ; how many values the x87 holds
        mov     POINTER, STACK_POINTER
        mov     esp, stack
        pushf
        call    save_registers
        pop     ACCUMULATOR
        mov     FLAGS, ACCUMULATOR
        fnstsw  STATUS
        mov     ecx, %1
        call    report
%endmacro

section .bss align=64
state:  resb    SIZE
text:   resb    2 * SIZE + 16
        resb    256
stack:
buffer  equ     state + BUFFER

section .data
double_precision: dw 0x27f

section .text
load:   mov     edi, state
        mov     ecx, SIZE / 4
        rep     movsd
        fninit
        fldcw   [double_precision]
        mov     ACCUMULATOR, FLAGS
        push    ACCUMULATOR
        popf
        jmp     load_registers

report: mov     edi, state + VALUES
.value: fstp    qword [TARGET]
        add     edi, 8
        loop    .value
print:  cld
        mov     esi, state
        mov     edi, text
        mov     ecx, SIZE
.byte:  movzx   eax, byte [SOURCE]
        imul    eax, 0x1001
        shr     eax, 4
        rol     ax, 8
        and     eax, 0x0f0f
        or      eax, 0x4040
        stosw
        inc     esi
        loop    .byte
        mov     byte [TARGET], 10
        mov     eax, 4
        mov     ebx, 1
        mov     ecx, text
        mov     edx, 2 * SIZE + 1
        int     0x80
        ret

global _start
_start: mov     esp, stack              ; the first line says where the state lies
        mov     dword POINTER, state
        call    print
