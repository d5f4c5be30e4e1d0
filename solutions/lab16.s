section .text
global common_divisor, power

; common_divisor(rdi = a, rsi = b) -> rax
; Each `call` and `ret` has become a `jmp`, which makes the recursion a loop.
common_divisor:
        cmp   rdi, rsi
        je    .found
        jl    .b_larger
        sub   rdi, rsi
        jmp   common_divisor    ; of a - b and b
.b_larger:
        sub   rsi, rdi
        jmp   common_divisor    ; of a and b - a
.found: mov   rax, rdi
        ret

; power(rdi = base, rsi = n) -> rax
power:
        mov   edx, 1
        jmp   power_times       ; its `ret` goes to our caller

; power_times(rdi = base, rsi = n, rdx = so_far) -> rax
; It multiplies on the way in, so nothing is left to do on the way out.
power_times:
        test  rsi, rsi
        jz    .done
        imul  rdx, rdi
        dec   rsi
        jmp   power_times
.done:  mov   rax, rdx
        ret
