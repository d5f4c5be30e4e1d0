; Remainders for subtraction, and a helper that `power` runs on into.
common_divisor:
        mov  rax, rdi
        cmp  rsi, 0
        je   .done
        cqo
        idiv rsi
        mov  rdi, rsi
        mov  rsi, rdx
        jmp  common_divisor
.done:  ret

power:  mov  rdx, 1
power_times:
        mov  rax, rdx
        cmp  rsi, 0
        jne  .more
        ret
.more:  mul  rdi
        mov  rdx, rax
        sub  rsi, 1
        jmp  power_times
