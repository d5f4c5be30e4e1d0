section .text
global grow, grow_twice

; grow: eax = eax + eax / 2
grow:
        mov   edx, eax
        shr   edx, 1
        add   eax, edx
        pop   ecx               ; these two are `ret`
        jmp   ecx

; grow_twice: eax = grow(grow(eax) - 3)
; Its own return address waits on the stack, under those that it pushes.
grow_twice:
        push  grown_once        ; these two are `call grow`
        jmp   grow
grown_once:
        sub   eax, 3
        push  grown_again
        jmp   grow
grown_again:
        pop   ecx
        jmp   ecx
