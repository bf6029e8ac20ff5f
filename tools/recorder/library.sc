; The scene library, on the template game's classes. It is compiled into script 0 with each plain scene.

(public sci-fanmade 0) ; ScummVM takes a game's id from this name, and starts only those that it knows
(extern Print 255 0)
(extern Printf 255 4)

; The template's globals, in their places, and then ours.
(local
    [global0 2] curRoom [global3 2] cast [global6 4] addToPics [global11 11] userFont [global23 2] modelessDialog
    [global26 33] systemWindow [global60 40]
    [measured 4] steered
)

(procedure (SetStage)
    ((= cast (EventHandler new:)) add:)
    ((= addToPics (EventHandler new:)) add:)
    ((= curRoom (Room new:)) horizon: -32768)
    (= userFont 1)
    (= systemWindow SysWindow)
)

(procedure (ShowCast) (Animate (cast elements?) FALSE))
(procedure (cls) (modelessDialog dispose:))
(procedure (TextWidth) (TextSize @measured &rest) (return [measured 3]))
(procedure (TextHeight) (TextSize @measured &rest) (return [measured 2]))

; A scene's strings are values, so an edit field gets a copy to work on.
(procedure (Editable buffer text)
    (return (StrCpy buffer (if text text else "")))
)

(procedure (Cycles count)
    (while count
        (if steered (pilot steer:))
        (Animate (cast elements?) TRUE)
        (cast eachElementDo: #motionCue)
        (-- count)
    )
)

(procedure (Player actor)
    (= steered actor)
    (User canControl: TRUE)
)

; An Ego that passes its orders on, so that the template decides what a key or a click means to any actor.
(instance pilot of Ego
    (method (setMotion) (steered setMotion: &rest))
    (method (setDirection) (steered setDirection: &rest))

    (method (steer &tmp event)
        (= mover (steered mover?))
        (GlobalToLocal (MapKeyToDir (= event (Event new:))))
        (self handleEvent: event)
        (event dispose:)
    )
)

; ScummVM tells the engine's version from these classes' scripts.
(instance anySound of Sound)
(instance anyRoom of Room)
(instance anyMotion of Motion)
(instance anyActor of Actor)
