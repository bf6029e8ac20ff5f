; Each part of the compiler's language leaves what it worked out in `results`.
(script# 0)
(include sci.sh)

(public tester 0 Note 1)

(enum 3 THREE FOUR)
(define TWELVE (* THREE FOUR))

(local
    count
    [results 60]
    [primes 5] = [2 3 5 7]
    greeting = "gull")

(procedure (Note values &tmp i)
    (for ((= i 0)) (< i argc) ((++ i))
        (= [results count] [values i])
        (++ count)))

(procedure (Sum values &tmp total)
    (= total 0)
    (while argc (+= total [values (-- argc)]))
    (return total))

(procedure (SumAfter first)
    (Sum 100 &rest))

(class Obj
    (method (new) (Clone self))
    (method (perform what) (self what: &rest)))

(class Counter of Obj
    (properties value 10 text "four")
    (method (add amount) (+= value amount) (return self)))

(instance tester of Obj
    (method (play &tmp i [buffer 5])
        (Note TWELVE (- 10 1 2) (- 4) (mod (Abs 17) 5) (<< 1 4) (^ 6 3) (~ 0) $ffff)
        (Note (< 1 2 3) (< 1 3 2) (u< 1 -1) (and 1 2) (or 0 0 9) (not 5))
        (*= [primes 1] 5)
        (Note [primes 1] (++ [primes 3]) [primes 4] (StrLen greeting))
        (StrCpy @buffer "abcd")
        (Note (StrAt @[buffer 1] 0) (SumAfter 1 2 3))
        (for ((= i 0)) TRUE ((++ i))
            (contif (== i 1))
            (switch i
                (0 (Note 50))
                (2 (continue))
                (4 (break))
                (else (Note (if (& i 1) 51 else 52)))))
        (Note i (cond ((== i 0) 1) ((== i 4) 2) (else 3)))
        (Note ((Counter new:) add: 1 add: 2 value?) ((ScriptID 1) perform: #add 5) (Far 20))
        (Note (asm (ldi 3) (push) (wide ldi 4) (mul) (bt done) (bytes $35 0) done:))
        (repeat (Wait 1))))
