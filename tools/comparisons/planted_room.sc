; This room takes the place of one of a real game's rooms. It has a fault for each of the explorer's rules, and a crash
; for each kind of input. Each of those crashes draws a different missing picture, so that it is reported apart.
; explorer_faults.py supplies the script's number, and what differs from game to game.
(include sci.sh)
(public plantedRoom 0)

(local [answer 10] hadInput never)

(procedure (Forgetful &tmp leftover)
    (if (== leftover 1) (Print "One.") else (Print "Not one.")))

(procedure (IsOnTarget event)
    (and
        (<= (target nsLeft?) (event x?) (target nsRight?))
        (<= (target nsTop?) (event y?) (target nsBottom?))))

(instance plantedRoom of Rm
    (properties picture 940)

    (method (init)
        (super init:)
        (Graph grFILL_BOX 100 140 150 180 CONTROL 0 0 15)
        (Graph grFILL_BOX 60 40 80 80 CONTROL 0 0 2) ; bad-restore
        (gTestEgo view: EGO_VIEW posn: 160 125 init:) ; in-a-wall
        (target view: EGO_VIEW init:)
        (leaked new:) ; heap-leak
        (GiveControl) ; This may be the room in which the game starts.
        (Listen self)
        (self setScript: patience))

    (method (doit)
        (super doit:)
        (cond
            ((== (gTestEgo edgeHit?) 4) (DrawPic 941))
            ((& (gTestEgo onControl:) $0004) (DrawPic 942))))

    (method (dispose)
        (StopListening self)
        (super dispose:))

    (method (handleEvent event)
        (= hadInput TRUE)
        (if never (= gTestFlag 77)) ; A global is given only values that some script stores in it.
        (cond
            ((event claimed?))
            ((and (== (event type?) evKEYBOARD) (== (event message?) KEY_SPACE)) (DrawPic 943))
            ((and (== (event type?) evKEYBOARD) (== (event message?) $5400)) (DrawPic 944))
            ((and (== (event type?) evMOUSEBUTTON) (IsOnTarget event))
                (if (& (event modifiers?) emRIGHT_BUTTON) (DrawPic 945) else (DrawPic 946)))
            ((== (event type?) evMOUSEBUTTON) ; two-answers
                (if (< (event y?) 30) (Print "The top."))
                (if (< (event y?) 40) (Print "The sky.")))
            ((!= (event type?) evSAID))
            ((Said 'look') (DrawPic 947))
            ((Said 'open') (if (== gTestFlag 77) (DrawPic 948)))
            ((Said 'close') (if (== (gTestEgo has: 0) HAS_NO_ITEM_AT_FIRST) (DrawPic 949)))
            ((Said 'talk') (if (== (Print "Which?" #button "This" 1 #button "That" 2) 2) (DrawPic 950)))
            ((Said 'ask')
                (= answer 0)
                (Print "How many?" #edit @answer 8)
                (if (StrLen @answer) (DrawPic 951)))
            ((Said 'climb') (if (> (gTestEgo x?) 280) (DrawPic 952)))
            ((Said 'eat') (while (not never))) ; endless-loop
            ((Said 'sit') (TakeControl)) ; no-control
            ((Said 'push') (Forgetful)) ; unset-temporary
            ((Said 'take') (while (u> (MemoryInfo 1) 700) (leaked new:))) ; low-heap
            ((Said 'pay') (Print "A point.") (+= gTestScore 1)) ; gained-twice
            ((Said 'swim') (if (< gTestScore 9000) (+= gTestScore 9000))) ; score-too-high
            ((Said 'toss') (Print "Gone.") (gTestEgo put: MISSING_ITEM)) ; not-held
            ((Said 'smell') (target setScript: careless)) ; left-behind
            ((Said 'dance') (target setScript: unguarded)) ; input-in-cutscene
            ((Said 'drink') (if never (Print "Never."))) ; no-answer
            (else (super handleEvent: event)))))

; Only a long wait without any input gets as far as this crash.
(instance patience of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0 (= seconds 14))
            (1 (if (not hadInput) (DrawPic 953))))))

(instance careless of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0 (TakeControl) (gTestEgo illegalBits: 0) (= cycles 3))
            (1 (GiveControl)))))

(instance unguarded of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0 (gTestEgo hide:) (= cycles 20))
            (1 (gTestEgo show:)))))

(instance target of Prop (properties x 250 y 80))
(instance leaked of Script (properties))
