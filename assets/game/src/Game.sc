;;; Sierra Script 1.0 - (do not remove this comment)
; The main loop, and rooms.
(script# 994)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Dialog)
(use User)

(class Game of Obj
    (properties)

    ; The interpreter sends this at the start and after a restart. The program ends when it returns.
    (method (play)
        (= gGame self)
        (SetCursor ARROW_CURSOR (HaveMouse))
        (self init:)
        (while (not gQuit) (self doit:)))

    ; And this after a restore, which brings back the heap and nothing else.
    (method (replay)
        (DisposeScript SAVES_SCRIPT)
        (gRoom drawPic:)
        (DoSound sndRESUME)
        (self showStatus:)
        (while (not gQuit) (self doit:)))

    (method (doit)
        (if (!= gNewRoomNumber gRoomNumber) (self newRoom: gNewRoomNumber))
        (Animate (gCast elements?) TRUE)
        (gSounds eachElementDo: #doit)
        (gRoom doit:)
        (User doit:)
        (Wait gSpeed))

    (method (newRoom number)
        (gCast eachElementDo: #delete)
        (gFeatures release:)
        (gSounds eachElementDo: #dispose)
        (if gRoom
            (gRoom dispose:)
            (DisposeScript gRoomNumber))
        (= gPreviousRoomNumber gRoomNumber)
        (= gRoomNumber (= gNewRoomNumber number))
        (User canControl: TRUE canInput: TRUE)
        (= gRoom (ScriptID number))
        (gRoom init:)
        (self showStatus:))

    (method (showStatus))

    ; The parser sends the first three.
    (method (wordFail word &tmp [text 50])
        (Print (Format @text "Nobody on Gull Point uses the word \"%s\"." word)))
    (method (syntaxFail) (Print "Try it more simply, such as \"look at the sea\"."))
    (method (semanticFail) (self syntaxFail:))
    (method (pragmaFail) (Print "That would get you nowhere.")))

; ScummVM looks for a class that is named Rm, and reads its call of DrawPic.
(class Room of Obj
    (properties name "Rm" picture 0 style dpOPEN_CENTEREDGE palette 0 horizon 0 north 0 east 0 south 0 west 0 script 0)

    (method (init) (self drawPic:))
    (method (drawPic) (DrawPic picture style dpCLEAR palette))

    (method (doit &tmp beyond)
        (if script (script doit:))
        (= beyond
            (switch (gEgo edgeHit?)
                (EDGE_TOP north)
                (EDGE_RIGHT east)
                (EDGE_BOTTOM south)
                (EDGE_LEFT west)
                (else 0)))
        (if beyond (self newRoom: beyond)))

    (method (setScript newScript)
        (if (= script newScript) (script init: self)))

    ; The game makes the change on its next cycle, when none of this room's code is running.
    (method (newRoom number) (= gNewRoomNumber number)))
