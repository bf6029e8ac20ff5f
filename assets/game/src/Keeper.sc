;;; Sierra Script 1.0 - (do not remove this comment)
; The keeper: his hints, his opinions, and the end of the game.
(script# 5)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Actor)
(use Dialog)

(public keeper 0 KeeperSays 1)

(procedure (KeeperSays text) (Print text #title "The keeper" #icon vIcons 0 0 #at -1 20))

(procedure (AboutOil)
    (KeeperSays
        (cond
            ((Done dOil) "You have the oil. I can smell it from here.")
            ((Done dCan) "Fill that can at the barrel in the cottage, and don't wake the cat.")
            (else "You'll want the can first. I had it with me under the tree."))))

(procedure (AboutKey)
    (KeeperSays
        (if (Done dKey) "In my pocket, was it? I'd have looked there next."
        else "The tower key? I had it last night, in the rain. I remember, because I was wearing my coat.")))

(procedure (AboutMatches)
    (KeeperSays
        (if (Done dCat) "Three is plenty. I once did it with none, but I was younger."
        else "I put the matches on the bed to dry. Then the Admiral lay down. He'll shift for a fish, and
            nothing less.")))

(instance keeper of Prop
    (properties
        view vKeeper x 104 y 151 cycleSpeed 8 noun '/keeper>'
        description "Forty years of stairs have worn him down to a beard and a pipe."
        refusal "He stays where he is. So do his knees.")

    (method (doit)
        (super doit:)
        (if (and (Done dLit) (not (Done dReported)) (gEgo isNear: x y 44)) (self finish:)))

    (method (finish)
        (if (not (gRoom script?)) (gRoom setScript: ending)))

    (method (handleEvent)
        (cond
            ((Said 'talk,ask[/keeper][/!*]') (self talk:))
            ((Said 'ask,talk[/keeper]/oil,can,barrel') (AboutOil))
            ((Said 'ask,talk[/keeper]/key,door,lock,coat') (AboutKey))
            ((Said 'ask,talk[/keeper]/match,fish') (AboutMatches))
            ((Said 'ask,talk[/keeper]/cat')
                (KeeperSays "The Admiral came off a wreck in a hatbox, and has been in command ever since."))
            ((Said 'ask,talk[/keeper]/lamp,light,tower')
                (KeeperSays "Oil in, then a match to the wick. The lens does the rest, and takes the credit."))
            ((Said 'ask,talk[/keeper]/boat,sea,rock')
                (KeeperSays "Not one boat lost on the Teeth in forty years. I should like to make it forty-one."))
            ((Said 'ask,talk[/keeper]/*') (KeeperSays "That will keep till morning."))
            ((or (Said 'give/*/keeper') (Said 'give/*[/!*]')) (KeeperSays "You'll need it more than I do."))
            ((Said 'pet/keeper') (KeeperSays "That will do. The boats can see us."))
            ((Said 'look/pipe') (Print "It went out some time in the spring, but nobody has told the smoke."))
            (else (super handleEvent:))))

    ; He speaks of the first thing that is still to do.
    (method (talk)
        (cond
            ((Done dReported) (KeeperSays "Go in and get warm, keeper."))
            ((Done dLit) (KeeperSays "Come over here, where I needn't shout."))
            ((not (Done dTalked))
                (Achieve dTalked)
                (KeeperSays "Three things: oil, matches and the tower key. I have put each of them somewhere safe. Ask
                    me about them, and I may remember where."))
            ((not (Done dOil)) (AboutOil))
            ((not (Done dKey)) (AboutKey))
            ((not (Done dCat)) (AboutMatches))
            (else (KeeperSays "You have the lot. Up you go, and count the steps for me.")))))

(instance ending of Script
    (properties)

    (method (changeState newState &tmp [text 60])
        (switch (= state newState)
            (0
                (HandsOff)
                (gEgo face: (keeper x?) (keeper y?))
                (= cycles 3))
            (1
                (KeeperSays "Ten, eleven, twelve. That's all of them, and home in time for supper. Do you know, I had
                    never seen it from down here.")
                (KeeperSays "You had better hold on to that key, keeper.")
                (Achieve dReported)
                (= cycles 20))
            (2
                (Format @text "The boats are in, and the light is yours.\n\nYou scored %d of %d." gScore MAX_SCORE)
                (= gQuit
                    (Print @text #title "The end" #icon vIcons 0 2 #button "Stay a while" FALSE #button "Quit" TRUE))
                (HandsOn)
                (self dispose:)))))
