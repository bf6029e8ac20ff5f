; What the interpreter does for scripts that break its rules. Comments in runtime/sci0/pmachine cite these notes.
(script# 17)
(public quirks 0)

(local first = 500)

(instance heir of Object)
(instance event of Event)

(procedure (Peek address)
    (return (| (StrAt address 0) (<< (StrAt address 1) 8)))
)

(procedure (Poke address value)
    (StrAt address 0 value)
    (StrAt address 1 (>> value 8))
)

(procedure (Sends)
    ; With the method table of an object in Visitor.sc, heir runs that script's (++ calls) on our own first local.
    (Poke (- heir 4) (Peek (- (ScriptID 6) 4)))
    (Note "locals in an inherited method" (heir doit:) first ((ScriptID 6) doit:))
    (Note "the export after the last" (ScriptID 6 2))
    (DisposeScript 6)

    ; The two words of &rest make x: swallow y: and its count, so that #type becomes the second message's selector.
    (event x: 0 y: 0 type: 0)
    (RestLast 1 7)
    (Note "rest after two messages" (event x?) (event y?) (event type?))
)

; This is (event x: 1 y: #type &rest), of which our compiler warns.
(procedure (RestLast)
    (asm (pushi #x) (push1) (push1) (pushi #y) (push1) (pushi #type) (&rest 1) (lofsa event) (send 12))
)

(procedure (Memory &tmp list node block)
    (Note "through a null pointer" (Peek 0) (Peek 2) (Peek 4) (Peek 6) (Peek 8) (Peek 10))
    ; NumCels reads the view and the loop that this object lacks through the null pointer, which is made to hold 1.
    (= block (Peek 0))
    (Poke 0 1)
    (Note "NumCels without a loop" (NumCels quirks) (NumCels (Actor view: 1 loop: 1)) (NumCels (Actor view: 0 loop: 0)))
    (Poke 0 block)

    (= block (Event new:))
    (block y: 77)
    (DisposeClone block)
    (= node (Peek (+ block 14)))
    (MemoryInfo 1)
    (Note "MemoryInfo wipes free blocks" node (Peek (+ block 14)))

    (= list (NewList))
    (= node (NewNode 5))
    (= block (Peek 0))
    (AddAfter list 0 node 1)
    (Note "AddAfter no node" (FirstNode list) (== node (Peek 0)))
    (Poke 0 block)

    (NoteText "a line that a text lacks" (GetFarText 4 4 @gText))
)

(procedure (Screen &tmp window cast)
    (DrawPic 1 dpOPEN_NO_TRANSITION)
    (= cast (NewList))
    ((Actor x: 50 y: 50) join: cast)
    (Animate cast)
    (= window (Actor nsBottom?))
    (Animate cast FALSE)
    (Note "Animate with one argument" window (Actor nsBottom?))
    (Animate)

    (= window (NewWindow 40 50 110 150 0 0 -1 0 15))
    (AddMenu " File " "Save")
    (AddMenu " Game " "Count=42")
    (DisposeWindow window)
    (SetPort window)
    (Note "SetPort to a closed window" (== window (GetPort)))
    (SetPort 0)
    (Note "a narrow menu bar" (Peek (+ (Peek $131A) 6))) ; the right edge in the interpreter's record of the bar
    ; The first menu's table would have its 25th item where the second menu's has its first.
    (Note "GetMenu of no item" (GetMenu $119 smMENU_113))
    (Note "Joystick" (Joystick 12 30))
)

(procedure (Sentences &tmp old new)
    (= old (Event new:))
    (Parse "look door" (old type: evSAID))
    (DisposeClone old)
    (= new (Event new:))
    (new type: evSAID)
    (Note "Said sees a newer event" (== old new) (Said 'look/door') (new claimed?))

    (AddToEnd (= old (NewList)) (NewNode Region) Region)
    (SetSynonyms (Region elements: old))
    (DisposeScript 11)
    (Parse "look gate" (new claimed: FALSE))
    (Note "synonyms of a disposed script" (Said 'look/door'))
)

(instance quirks of Object
    (method (doit)
        (Sends) (Screen) (Sentences) (Memory)
        (DisposeScript 17)
        (Note "a disposed script runs on" first)
    )
)
