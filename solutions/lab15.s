        .intel_syntax noprefix
        .text
        .globl climb

# climb(rdi = heights, rsi = count) -> eax
# With no call in the loop, every value can live in a register that needs no saving.
climb:  xor   eax, eax          # the sum
        mov   ecx, DWORD PTR [rdi]      # the height that we stand at

again:  dec   rsi
        jz    done
        add   rdi, 4
        mov   edx, ecx          # from
        mov   ecx, DWORD PTR [rdi]      # to, which is the next step's from
        sub   edx, ecx          # how far down the step goes
        jge   again
        sub   eax, edx          # it goes up, so edx is negative
        jmp   again

done:   ret
