# The starter with `rise` pasted in, and nothing else made better.
        .intel_syntax noprefix
climb:  mov  r8, rdi
        mov  r9, rsi
        xor  r10d, r10d
again:  dec  r9
        jz   done
        mov  edi, DWORD PTR [r8]
        mov  esi, DWORD PTR [r8+4]
        mov  eax, esi
        sub  eax, edi
        jg   uphill
        xor  eax, eax
uphill: add  r10d, eax
        add  r8, 4
        jmp  again
done:   mov  eax, r10d
        ret
