;;; Sierra Script 1.0 - (do not remove this comment)
; The point: the cottage, the tower and the keeper.
(script# 1)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Game)
(use Actor)
(use Motion)
(use Dialog)
(use Keeper)
(use Sound)

(public outside 0)

(instance outside of Room
    (properties picture OUTSIDE horizon 100)

    (method (init)
        (= palette (if (Done dLit) 1))
        (super init:)
        (if (Done dLit) (music number: sndWaltz))
        (music play: loop: FOREVER)
        (DoSound sndUPDATE music)
        (switch gPreviousRoomNumber
            (COTTAGE (gEgo posn: 58 153 loop: loopS))
            (TOWER (gEgo posn: 230 134 loop: loopS))
            (else (gEgo posn: 196 160 loop: loopW)))
        (gEgo init:)
        ((ScriptID KEEPER_SCRIPT) init: setCycle: Forward)
        (cottageDoor init: setPri: 9)
        (towerDoor init: setPri: 8)
        (smoke init: setPri: 9 setCycle: Forward)
        (if (not (Done dCan)) (oilCan init:))
        (if (not (Done dLit))
            (darkLantern init: setPri: 9)
            (gull init: setPri: 1 setCycle: Forward setMotion: MoveTo 340 24))
        (gFeatures
            add: tower add: cottage add: pot add: tree add: rocks add: fence add: lifebelt add: butt add: flowers)
        (if (== gPreviousRoomNumber TITLE) (self setScript: arrival)))

    (method (dispose) (DisposeScript KEEPER_SCRIPT))

    (method (doit)
        (super doit:)
        (cond
            ((or script (not (gEgo mover?)) (>= (gEgo y?) (gEgo yLast?))))
            ((& (gEgo onControl:) WAY_OUT) (cottageDoor open:))
            ((& (gEgo onControl:) ERRAND) (towerDoor open:))))

    (method (handleEvent event &tmp door)
        (if (!= (event type?) evSAID) (return))
        (= door
            (cond
                ((Said '/door<tower>') towerDoor)
                ((or (Said '/door<cottage>') (< (gEgo x?) 150)) cottageDoor)
                (else towerDoor)))
        (cond
            ((Said 'look[<around][/!*]')
                (Print "Gull Point: a cottage, a tower, and a great deal of sea. A lobster pot lies by the cottage door,
                    and the keeper stands where he can watch you work.")
                (if (not (Done dCan)) (Print "Someone has left an oil can under the tree.")))
            ((Said 'look/lamp,light')
                (Print
                    (if (Done dLit) "It sweeps the sea as though it had never done anything else."
                    else "The lantern is as dark as a shut eye.")))
            ((Said 'light/lamp,light') (Print (if (Done dLit) "It is lit." else "Not from down here.")))
            ((Said 'look/door,lock') (Print (door description?)))
            ((Said 'knock[/door]') (Print "Everyone who lives here is outside, except the cat."))
            ((or (Said 'unlock/door,tower,lock[/key]') (Said 'use,put/key[/door,lock]')) (Unlock door))
            ((Said 'open,enter,go/door') (door approach:))
            ((Said 'open,enter,go/cottage') (cottageDoor approach:))
            ((Said 'open,enter,go,climb/tower,stair') (towerDoor approach:))
            ((Done dFish))
            ((Said 'look/fish') (Print "It lies in the lobster pot, looking back."))
            ((Said 'look,search,open/pot') (Print "No lobster has called. The bait, one herring, is still inside."))
            ((Said 'take/fish[/pot]')
                (if (Near 30 150 36)
                    (Gain iFish dFish "You work your arm into the pot, and out again with a herring."))))))

(procedure (Unlock door)
    (cond
        ((== door cottageDoor) (Print "The cottage has never had a lock. The tower has."))
        ((Done dUnlocked) (Print "It is unlocked already."))
        ((not (gEgo has: iKey)) (Print "You have no key. The keeper may know where it is."))
        ((Near (door x?) (door y?) 30)
            (squeal play:)
            (Achieve dUnlocked)
            (Print "The key goes round with a noise like a gull." #at -1 20))))

(instance arrival of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0
                (HandsOff)
                (gEgo setMotion: MoveTo 136 160 self))
            (1
                (KeeperSays "There you are, Wren. The sun is going, and my knees have gone. Twelve boats are out, and
                    tonight it is you that lights them home.")
                (HandsOn)
                (self dispose:)))))

; `x` and `y` are the middle of its foot, and `room` lies behind it.
(class Door of Prop
    (properties view vDoors signal ignrAct cycleSpeed 1 room 0)

    (method (approach) (if (Near x y 30) (self open:)))

    (method (open)
        (goingIn register: self)
        (gRoom setScript: goingIn)))

(instance goingIn of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0
                (HandsOff)
                (gEgo setMotion: MoveTo (register x?) (+ (register y?) 8) self))
            (1
                (gEgo loop: loopN)
                (creak play:)
                (register setCycle: EndLoop self))
            (2 (gRoom newRoom: (register room?))))))

(instance cottageDoor of Door
    (properties x 55 y 139 room COTTAGE description "Red, from the same tin as the tower. It is never locked."))

(instance towerDoor of Door
    (properties x 230 y 120 loop 1 room TOWER description "Oak, three inches thick, with a keyhole to match.")

    (method (open)
        (gEgo setMotion: 0)
        (if (not (Done dUnlocked)) (rattle play:))
        (cond
            ((Done dUnlocked) (super open:))
            ((gEgo has: iKey) (Print "It is locked, but you have the key." #at -1 20))
            (else (Print "It is locked." #at -1 20)))))

(instance oilCan of Prop
    (properties
        view vThings x 284 y 168 signal ignrAct noun '/can>'
        description "The oil can is under the tree, where the keeper had his nap.")

    (method (handleEvent)
        (cond
            ((not (Said 'take/can')) (super handleEvent:))
            ((Near x y 36)
                (self dispose:)
                (Animate (gCast elements?) FALSE)
                (Gain iCan dCan "You pick up the oil can. It is empty.")))))

(instance darkLantern of Prop (properties view vLamp x 231 y 23 signal ignrAct))

(instance smoke of Prop
    (properties
        view vFire loop 2 x 88 y 27 cycleSpeed 3 signal ignrAct
        noun '/smoke,chimney>' description "It goes straight up. There will be no wind to speak of tonight."))

(instance gull of Actor
    (properties
        view vGull x -10 y 52 xStep 2 cycleSpeed 1 illegalBits 0 signal (| ignrAct ignrHrz)
        noun '/gull>' description "They were here before the tower, and have never accepted it."
        refusal "It has been tried."))

(instance tower of Feature
    (properties
        noun '/tower>' refusal "It is needed here."
        description "A hundred and twelve steps, painted red and white so that nobody takes it for a rock."))

(instance cottage of Feature
    (properties noun '/cottage,window,roof>' description "Stone walls, a slate roof, and a fire going inside."))

(instance pot of Feature
    (properties
        noun '/pot>' description "A lobster pot, now without even the bait."
        refusal "It is the keeper's whole fishing fleet. Leave it."))

(instance tree of Feature
    (properties noun '/tree>' description "Sixty years of westerlies have taught it to lean."))

(instance rocks of Feature
    (properties noun '/rock>' description "Those are only the ones that show."))

(instance fence of Feature
    (properties noun '/fence,rope>' description "It marks the spot where the keeper's hat went over."))

(instance lifebelt of Feature
    (properties
        noun '/lifebelt>' description "It says MARY ELLEN. It came ashore by itself, the winter before the tower."
        refusal "Light the lamp, and nobody will need it."))

(instance butt of Feature
    (properties noun '/barrel>' description "That one holds rain. The oil is indoors."))

(instance flowers of Feature
    (properties
        noun '/flower,grass>' description "Thrift and sea campion, keeping their heads down."
        refusal "They have a hard enough time as it is."))

(instance music of Sound (properties number sndJig priority MUSIC_PRIORITY))
(instance creak of Sound (properties number sndDoor))
(instance rattle of Sound (properties number sndLocked))
(instance squeal of Sound (properties number sndGull))
