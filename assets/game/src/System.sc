;;; Sierra Script 1.0 - (do not remove this comment)
; Objects, lists, events, and scripts that go through states.
(script# 999)
(include sci.sh)
(use Main)

(class Obj
    (properties)
    (method (new) (Clone self))
    (method (init))
    (method (doit))
    (method (handleEvent))
    ; This spares objects that are no clones.
    (method (dispose) (DisposeClone self)))

(class List of Obj
    (properties elements 0 size 0)

    (method (add element)
        (if (not elements) (= elements (NewList)))
        (if (not (FindKey elements element))
            (AddToEnd elements (NewNode element element))
            (++ size))
        (return element))

    (method (delete element)
        (if (DeleteKey elements element) (-- size)))

    (method (at index &tmp node)
        (for ((= node (FirstNode elements))) index ((-- index))
            (= node (NextNode node)))
        (NodeValue node))

    ; An element may take itself out of the list on its turn.
    (method (eachElementDo action &tmp node following element)
        (for ((= node (if size (FirstNode elements)))) node ((= node following))
            (= following (NextNode node))
            (= element (NodeValue node))
            (element action: &rest)))

    (method (release)
        (if elements (DisposeList elements))
        (= elements (= size 0))))

(class Event of Obj
    (properties type 0 message 0 modifiers 0 y 0 x 0 claimed 0)

    ; Become the next event, and return its type, which is 0 if there is none.
    (method (next)
        (GetEvent evALL_EVENTS self)
        (= claimed FALSE)
        (return type)))

; A state ends after `cycles`, or on the cycle after something cues it.
(class Script of Obj
    (properties client 0 state -1 cycles 0 register 0)

    (method (init owner)
        (= client owner)
        (= cycles 0)
        (self changeState: 0))

    (method (doit)
        (if (and cycles (not (-- cycles))) (self changeState: (+ state 1))))

    (method (changeState newState) (= state newState))
    (method (cue) (= cycles 1))
    (method (dispose) (client script: 0)))
