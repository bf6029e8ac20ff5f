; Each way to crash the interpreter. Every export is played in a game of its own.
(script# 14)
(public
    divideByZero 0 modByZero 1 divideOverflow 2 badOpcode 3 badKernelCall 4 badExport 5 notAnObject 6 disposedClone 7
    cloneOfNumber 8 notASelector 9 stackOverflow 10 outOfHeap 11 missingScript 12 missingPicture 13 missingView 14
    missingText 15 missingFont 16 missingSound 17 missingCursor 18 badSaidSpec 19 sineOfZero 20 endlessLoop 21
    noRoomForScript 22 outOfHunk 23 outOfHandles 24 noRoomForWindow 25 lostClass 26 wrongCount 27
)

(procedure (Recurse &tmp [room 200]) (Wait 1) (Recurse))

(instance divideByZero of Object (method (doit) (/ 1 gSum)))
(instance modByZero of Object (method (doit) (mod 1 gSum)))
(instance divideOverflow of Object (method (doit) (= gSum -1) (/ -32768 gSum)))
(instance badOpcode of Object (method (doit) (asm (bytes $4C))))
(instance badKernelCall of Object (method (doit) (asm (push0) (callk 200 0))))
(instance badExport of Object (method (doit) (ScriptID 6 9)))
(instance notAnObject of Object (method (doit) (gSum doit:)))
(instance disposedClone of Object (method (doit &tmp clone) (DisposeClone (= clone (Event new:))) (clone x?)))
(instance cloneOfNumber of Object (method (doit) (Clone 1234)))
(instance notASelector of Object (method (doit) (self cel: 1)))
(instance stackOverflow of Object (method (doit) (Recurse)))
(instance outOfHeap of Object (method (doit) (repeat (Clone Actor) (GetTime))))
(instance missingScript of Object (method (doit) (ScriptID 77)))
(instance missingPicture of Object (method (doit) (DrawPic 77)))
(instance missingView of Object (method (doit) (CelWide 77 0 0)))
(instance missingText of Object (method (doit) (GetFarText 77 0 @gText)))
(instance missingFont of Object (method (doit) (Display "x" dsFONT 77)))
(instance missingSound of Object (method (doit) (DoSound sndINIT (Sound number: 77)) (DoSound sndPLAY Sound)))
(instance missingCursor of Object (method (doit) (SetCursor 77 TRUE)))
(instance badSaidSpec of Object (method (doit) (Parse "look" (Event type: evSAID)) (Said 'look/(door')))
(instance sineOfZero of Object (method (doit) (SinDiv 0 100)))
(instance noRoomForScript of Object
    (method (doit) (while (u> (MemoryInfo 0) 900) (Clone Actor)) (Wait 2) (ScriptID 1))
)
(instance outOfHunk of Object (method (doit) (repeat (Graph grSAVE_BOX 0 0 190 320 VISUAL) (Wait 1))))
(instance outOfHandles of Object (method (doit) (repeat (Graph grSAVE_BOX 0 0 1 2 VISUAL) (GetTime))))
(instance noRoomForWindow of Object
    (method (doit) (while (u> (MemoryInfo 0) 20) (NewList)) (NewWindow 20 20 40 90 0 0 -1 0 15))
)
(instance lostClass of Object (method (doit) (Lost new:)))
; The message claims two arguments and has one, so the send goes on to the cel: that was left higher up the stack.
(instance wrongCount of Object
    (method (doit)
        (asm (pushi #x) (push2) (push1) (push0) (pushi #cel) (push0) (toss) (toss) (toss) (class Event) (send 6))
    )
)
(instance endlessLoop of Object (method (doit) (repeat)))
