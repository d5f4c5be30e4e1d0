section .text
global best_score
extern score

LOWEST  equ   0x8000000000000000

; best_score(rdi = entries, rsi = count) -> rax
best_score:
        push  rbx               ; three pushes also leave rsp a multiple of 16
        push  r12
        push  r13
        mov   rbx, rdi          ; the address of the next entry
        mov   r12, rsi          ; how many are left
        mov   r13, LOWEST       ; the best score so far

.again: mov   rdi, [rbx]
        call  score
        cmp   rax, r13
        jle   .next
        mov   r13, rax
.next:  add   rbx, 8
        dec   r12
        jnz   .again

        mov   rax, r13
        pop   r13               ; the last to be pushed comes off first
        pop   r12
        pop   rbx
        ret
