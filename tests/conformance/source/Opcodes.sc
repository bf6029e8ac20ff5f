; Every instruction but those for variables, which tools/conformance writes out. `wide` asks for the word form.
(script# 1)
(public opcodes 0 Negative 1)

(local
    [edges 14] = [0 1 -1 2 7 -7 15 16 17 32 33 255 32767 -32768]
)

(procedure (Negative number) (return (- number)))

(procedure (Operators &tmp i j a b)
    (for ((= i 0)) (< i 14) ((++ i))
        (= a [edges i])
        (Note "unary" a (- a) (~ a) (not a))
        (for ((= j 0)) (< j 14) ((++ j))
            (= b [edges j])
            (Mix (+ a b)) (Mix (- a b)) (Mix (* a b)) (Mix (& a b)) (Mix (| a b)) (Mix (^ a b))
        )
        (NoteSum "add sub mul and or xor")
        (for ((= j 0)) (< j 14) ((++ j))
            (= b [edges j])
            (Mix (== a b)) (Mix (!= a b)) (Mix (< a b)) (Mix (<= a b)) (Mix (> a b)) (Mix (>= a b))
            (Mix (u< a b)) (Mix (u<= a b)) (Mix (u> a b)) (Mix (u>= a b))
        )
        (NoteSum "comparisons")
        (Note "shl shr of -3 by" a (<< -3 a) (>> -3 a))
        (if a (Note "div mod of 100 and -100 by" a (/ 100 a) (mod 100 a) (/ -100 a) (mod -100 a)))
        (Note "div mod by 3 and -3 of" a (/ a 3) (mod a 3) (/ a -3) (mod a -3))
    )
    (Note "chained comparisons" (< 1 2 3) (< 1 3 2) (>= 5 5 4 -1) (u< 1 2 -1) (== 4 4 5))
)

(procedure (Stack)
    (asm
        (pushi 9) (lofss "constants")
        (pushi -128) (wide pushi -129) (wide pushi 5) (push0) (push1) (push2)
        (ldi -1) (push) (wide ldi 300) (push)
        (callb 1 18)

        (pushi 3) (wide lofss "dup toss") (pushi 4) (dup) (pushi 5) (toss) (wide callb 1 6)

        (pushi 3) (wide lofsa "pprev") (push)
        (push1) (ldi 42) (lt?) (pprev)
        (push1) (ldi 43) (ugt?) (push1) (add) (pprev)
        (callb 1 6)

        ; A shift takes its count in the register that pprev reads.
        (push2) (lofsa "pprev after shr") (push) (push1) (ldi 42) (eq?) (pushi 64) (ldi 3) (shr) (pprev) (callb 1 4)
    )
)

; Each bit of the result is a branch that was not taken.
(procedure (Branches value &tmp bits)
    (= bits 0)
    (asm (lap value) (bt a) (lst bits) (ldi 1) (or) (sat bits) a:)
    (asm (lap value) (wide bt a) (lst bits) (ldi 2) (or) (sat bits) a:)
    (asm (lap value) (bnt a) (lst bits) (ldi 4) (or) (sat bits) a:)
    (asm (lap value) (wide bnt a) (lst bits) (ldi 8) (or) (sat bits) a:)
    (asm (jmp c) a: (wide jmp d) b: (jmp a) c: (wide jmp b) (+at bits) d: (lat bits))
)

(procedure (Soil &tmp a b c) (= a 11) (= b 22) (= c 33))
(procedure (Unset &tmp a b c) (Note "unset temporaries" a b c))
(procedure (Untouched &tmp [far 900]) (Note "untouched stack" [far 899]))
(procedure (WideLink) (asm (wide link 2) (ldi 6) (sat 1) (pushi 9) (lat 1) (add)))
(procedure (Missing a b c) (Note "missing parameters" argc a b c))
(procedure (Rest first)
    (Note "rest" 100 &rest)
    (Note "rest from the first" (&rest first))
    (Note "rest, wide" (asm (push0) (wide &rest 0) (callk Abs 0)))
)
(procedure (RestToKernel) (return (GetDistance 0 0 &rest)))
(procedure (Factorial n) (return (if (< n 2) 1 else (* n (Factorial (- n 1))))))

(procedure (Calls &tmp result)
    (Soil) (Unset) (Untouched)
    (Soil) (Missing 1)
    (Rest) (Rest 1) (Rest 1 2 3)
    (Note "rest to the kernel" (RestToKernel 30 40))
    (Note "wide link" (WideLink))
    (Note "recursion" (Factorial 7) (Factorial 9))
    (Note "call" (asm (push1) (pushi 3) (call Near 2)) (asm (push1) (pushi 4) (wide call Near 2)))
    (Note "callk" (asm (push1) (pushi -3) (callk Abs 2)) (asm (push1) (pushi -4) (wide callk Abs 2)))
    (Note "callb" (asm (push1) (pushi 3) (callb 7 2)) (asm (push1) (pushi 4) (wide callb 7 2)))
    (Note "calle" (asm (push1) (pushi 3) (calle 1 1 2)) (asm (push1) (pushi 4) (wide calle 1 1 2)))
    (Note "call" (NearCaller))
    (Note "a call that sets no result" (asm (ldi 77) (push0) (callk DoAvoider 0)))
)

(procedure (NearCaller) (return (Near 5)))
(procedure (Near number) (return (+ number 1000)))

(procedure (NearData)
    (asm (push2) (lofss label) (lofsa text) (push) (callb 2 4) (ret) label: (bytes $6c $6f $66 $73 0) text: (bytes $61 0))
)

(procedure (Addresses first &tmp [own 3])
    (Note "lea" @gWords @edges @own @first)
    (Note "lea, indexed" @[gWords 2] @[edges 3] @[own 1] @[first -1])
    (Note "lea, wide" (asm (wide lea 0 300)) (asm (ldi 2) (wide lea $14 1)))
)

(class Counter of Object
    (properties count 10 step 1)

    (method (advance) (return (+= count step)))
    (method (who) (return 1))
    (method (ask) (return (self who:)))
    (method (sum a b) (return (+ argc a b)))

    (method (short)
        (asm
            (pushi 9) (lofss "properties")
            (pToa count) (push) (pTos count) (ldi 20) (aTop count) (ipToa count) (push) (ipTos count)
            (pushi 30) (sTop count) (dpToa count) (push) (dpTos count) (pTos count) (push)
            (callb 1 18)
        )
    )

    (method (long)
        (asm
            (pushi 9) (lofss "properties, wide")
            (wide pToa count) (push) (wide pTos count) (ldi 32767) (wide aTop count)
            (wide ipToa count) (push) (wide ipTos count)
            (push0) (wide sTop count) (wide dpToa count) (push) (wide dpTos count) (pTos count) (push)
            (callb 1 18)
        )
    )
)

(instance counter of Counter
    (properties step 5)

    (method (who) (return 2))
    (method (pass) (return (self sum: &rest)))

    (method (doit)
        (Note "self" (== self counter) (asm (pushSelf) (selfID) (eq?)) (self ask:))
        (Note "super" (super who:) (super ask:) (asm (pushi #who) (push0) (wide super Counter 4)))
    )
)

(procedure (Sends &tmp message)
    (counter short: long: doit:)
    (Note "several messages" (counter count: 1 advance: advance: count?) (Counter count?))
    (Note "setting leaves the object" (== counter (counter count: 3)))
    (Note "too many values" (counter count: 8 9 count?))
    (Note "rest in a send" (counter pass: 10 20))
    (Note "a selector in a variable" (asm (ldi #advance) (sat message) (lst message) (push0) (lofsa counter) (send 4)))
    (Note "class" (== Counter (asm (wide class Counter))) (== Counter (counter superClass?)) (Counter -info-?))
    (NoteText "name" (counter name?))
)

(instance opcodes of Object
    (method (doit)
        (Operators)
        (Stack)
        (Note "branches" (Branches 0) (Branches 1) (Branches 256))
        (Calls)
        (NearData)
        (Addresses 1)
        (Sends)
    )
)
