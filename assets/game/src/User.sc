;;; Sierra Script 1.0 - (do not remove this comment)
; The player's keys and clicks: walking, and the input line.
(script# 996)
(include sci.sh)
(use Main)
(use System)
(use Dialog)
(use Motion)
(use Menu)
(use Inventory)

(define LINE_LENGTH 40)
(define FAR 400)

(local
    [line 21]
    ; By direction, clockwise from up
    [stepX 9] = [0  0  1 1 1 0 -1 -1 -1]
    [stepY 9] = [0 -1 -1 0 1 1  1  0 -1])

(instance input of Event
    (properties))

(class User of Obj
    (properties canControl FALSE canInput FALSE direction CENTER)

    (method (doit)
        (while (and (== gNewRoomNumber gRoomNumber) (not gQuit) (input next:))
            (MenuBar handleEvent: input)
            (if (not (input claimed?)) (gRoom handleEvent: input))
            (if (not (input claimed?)) (self handleEvent: input))))

    (method (handleEvent event &tmp key)
        (MapKeyToDir event)
        (= key (event message?))
        (switch (event type?)
            (evJOYSTICK (if canControl (self walk: key)))
            (evMOUSEBUTTON
                (GlobalToLocal event)
                (= direction CENTER)
                (if canControl (gEgo setMotion: MoveTo (event x?) (event y?))))
            (evKEYBOARD
                (cond
                    ((not canInput))
                    ((== key KEY_TAB) (gInventory show:))
                    ((== key KEY_SPACE) (self getInput: event))
                    ((< KEY_SPACE key 127)
                        (Format @line "%c" key)
                        (self getInput: event))))))

    ; The same arrow again stops her.
    (method (walk way)
        (if (or (== way CENTER) (and (== way direction) (gEgo mover?)))
            (gEgo setMotion: 0)
        else
            (gEgo setMotion: MoveTo (+ (gEgo x?) (* FAR [stepX way])) (+ (gEgo y?) (* FAR [stepY way]))))
        (= direction way))

    (method (getInput event)
        (if (and (Print "What will you do?" #edit @line LINE_LENGTH #at -1 140) (StrLen @line) (Parse @line event))
            (event type: evSAID)
            (self said: event)))

    ; Said is false for everyone after the one who claims the sentence.
    (method (said event)
        (MenuBar handleEvent: event)
        (gRoom handleEvent: event)
        (gInventory eachElementDo: #handleEvent event)
        (gFeatures eachElementDo: #handleEvent event)
        (gGame handleEvent: event)
        (if (not (event claimed?)) (gGame pragmaFail:))))
