; Parse, Said and synonyms. Each sentence is held against every spec, and a note has a letter for each answer.
(script# 11)
(public parser 0)

(synonyms (door gate))

(local
    [specs 30] = [
        'look' 'look/door' 'look[/door]' 'look/*' 'look[/!*]' '/door' 'look,take/door,key' 'look/door<red'
        'look/door[<red]' 'look<at/door' 'look<(at,under)/door' 'look>' '/door>' 'give/key/keeper' 'give//keeper'
        '//keeper' 'give/key[/keeper]' 'give/*/*' '<quickly' 'take<quickly/key' '(take<up),give/key' '*/key'
        'light/light' 'take/key<red<old' 'look/gate' '[look]/door' 'take/{4093}' 'take/berry' 0
    ]
    [sentences 40] = [
        "look" "look door" "look at the door" "look under red door" "LOOK, Door!" "examine doors" "look gate"
        "take key" "take up key" "take key up" "take the old red key" "quickly take key" "take keys quickly"
        "give key to keeper" "give keeper key" "give the key" "light light" "light" "door" "take berries"
        "take 12" "taking key" "look xyzzy" "look door xyzzies" "the" "look look look" "key the take" "" "___" "?!"
        "take key and look door" "keeper's key" "take-key" "look supercalifragilisticexpialidocious" 0
    ]
)

(instance event of Event)

; Y is a match that claims the event, y one that does not, and a dot no match.
(procedure (Try line &tmp i understood)
    (event type: evSAID claimed: FALSE)
    (= understood (Parse line event))
    (NoteText "Parse" line understood (event claimed?))
    (if understood
        (for ((= i 0)) [specs i] ((++ i))
            (event claimed: FALSE)
            (StrAt @gText i (cond ((not (Said [specs i])) `.) ((event claimed?) `Y) (else KEY_y)))
        )
        (StrAt @gText i 0)
        (NoteText "Said" @gText)
    )
)

(class Region of Object
    (properties elements 0 number 11)
)

(instance parser of Object
    (method (doit &tmp i)
        (for ((= i 0)) [sentences i] ((++ i)) (Try [sentences i]))
        (Try "look door")
        (event claimed: FALSE)
        (Note "only the first match claims" (Said 'look>') (Said 'look/door') (Said 'look/door') (Said 0))
        (Region elements: (NewList))
        (AddToEnd (Region elements?) (NewNode Region) Region)
        (SetSynonyms Region)
        (NoteHeap "with synonyms")
        (Try "look gate")
        (SetSynonyms (Region elements: (NewList)))
        (Try "look gate")
    )
)
