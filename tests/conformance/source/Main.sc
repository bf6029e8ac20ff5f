; The conformance game. A scene sets the first two globals, and the game sends doit to that export of that script.
(script# 0)
(public game 0 Note 1 NoteText 2 Mix 3 NoteSum 4 NoteHeap 5 Pause 6 Twice 7)

(local
    gScript gExport
    gNoted    ; a checksum of all notes, for scenes to log
    gSum
    [gWords 4]
    [gText 100]
)

; DoAvoider does nothing in this interpreter, so it carries our notes to whoever traces the kernel.
(procedure (Note label)
    (DoAvoider FALSE label &rest)
    (Count &rest)
)

(procedure (NoteText label text &tmp i)
    (DoAvoider TRUE label text &rest)
    (Count &rest)
    (for ((= i 0)) (StrAt text i) ((++ i)) (Count (StrAt text i)))
)

(procedure (Count values &tmp i)
    (for ((= i 0)) (< i argc) ((++ i)) (= gNoted (Stirred gNoted [values i])))
)

(procedure (Mix value)
    (= gSum (Stirred gSum value))
)

(procedure (Stirred sum value)
    (return (+ (* sum 31) (>> sum 11) value))
)

(procedure (NoteSum label)
    (Note label gSum)
    (= gSum 0)
)

(procedure (NoteHeap label)
    (Note label (MemoryInfo 0) (MemoryInfo 1))
)

; Ends the tick, so that the scene can take a snapshot.
(procedure (Pause)
    (Wait 1)
)

(procedure (Twice number)
    (return (* 2 number))
)

(instance game of Object
    (method (play &tmp script)
        (Note "play" (GameIsRestarting))
        (repeat
            (Wait 1)
            (if (= script gScript)
                (= gScript 0)
                ((ScriptID script gExport) doit:)
                (NoteHeap "done")
            )
        )
    )

    (method (replay)
        (Note "replay" (GameIsRestarting) gSum)
        (NoteHeap "heap")
        (GameIsRestarting FALSE)
        (self play:)
    )

    (method (wordFail word line) (NoteText "wordFail" word) (NoteText "in" line))
    (method (syntaxFail line) (NoteText "syntaxFail" line))
    (method (semanticFail line) (NoteText "semanticFail" line))
)
