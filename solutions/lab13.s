section .text
global parcel
extern postage

; parcel(price, count, grams) -> eax
;
;   [ebp+16]  grams         [ebp]    the caller's ebp
;   [ebp+12]  count         [ebp-4]  goods
;   [ebp+8]   price         [ebp-8]  weight
;   [ebp+4]   the return address
parcel:
        push  ebp
        mov   ebp, esp
        sub   esp, 8            ; room for the two locals
        mov   eax, [ebp+8]
        imul  eax, [ebp+12]
        mov   [ebp-4], eax
        mov   eax, [ebp+16]
        imul  eax, [ebp+12]
        mov   [ebp-8], eax
framed:
        push  2                 ; the last argument goes first
        push  dword [ebp-8]
        call  postage           ; pushes the address of `posted`
posted:
        add   eax, [ebp-4]
        mov   esp, ebp          ; drops the arguments and the locals
        pop   ebp
        ret
