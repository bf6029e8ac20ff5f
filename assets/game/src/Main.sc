;;; Sierra Script 1.0 - (do not remove this comment)
; The Keeper of Gull Point: the globals, what Wren carries, and the answers that hold in every room.
(script# 0)
(include sci.sh)
(include game.sh)
(use System)
(use Game)
(use Actor)
(use Motion)
(use Dialog)
(use Inventory)
(use Menu)
(use Sound)
(use User)

(public GullPoint 0 Done 1 Achieve 2 HandsOff 3 HandsOn 4 Near 5 Gain 6)

(local
    gEgo
    gGame
    gRoom
    gSpeed = 4
    gQuit
    gCast
    gFeatures
    gDeeds
    gSounds
    gInventory
    gVersion = "1"
    gRoomNumber
    gPreviousRoomNumber
    gNewRoomNumber
    gScore
    [statusLine 40])

(procedure (Done deed) (& gDeeds deed))

(procedure (Achieve deed)
    (if (not (Done deed))
        (|= gDeeds deed)
        (+= gScore POINTS_A_DEED)
        (gGame showStatus:)
        (point play:)))

(procedure (Gain item deed text &tmp it)
    (gEgo get: item)
    (Achieve deed)
    (= it (gInventory at: item))
    (Print text #icon (it view?) (it loop?) (it cel?) #at -1 20))

(procedure (HandsOff)
    (User canControl: FALSE canInput: FALSE)
    (gEgo setMotion: 0))

(procedure (HandsOn) (User canControl: TRUE canInput: TRUE))

; Whether Wren stands within reach of a place. If so she stops, and if not she is told.
(procedure (Near x y reach)
    (if (gEgo isNear: x y reach)
        (gEgo setMotion: 0)
        (return TRUE))
    (Print "You will have to go closer.")
    (return FALSE))

; ScummVM starts a game that it does not know only under this name. Saved games keep the name that init gives.
(instance GullPoint of Game
    (properties name "sci-fanmade")

    (method (init)
        (= name "GullPoint")
        (= gEgo ego)
        (= gCast cast)
        (= gFeatures features)
        (= gSounds sounds)
        ((= gInventory inventory) add: can add: herring add: towerKey add: matches)
        (MenuBar init:)
        (= gNewRoomNumber TITLE))

    (method (showStatus)
        (DrawStatus (Format @statusLine " Gull Point %42s%d of %d" "Score: " gScore MAX_SCORE)))

    (method (handleEvent)
        (cond
            ((Said '*/it[/*]') (Print "One thing at a time, and by its name."))
            ((Said 'look[/!*]') (Print "Look at something, or just \"look\"."))
            ((Said 'look/me')
                (Print "You are Wren, three weeks an apprentice. The oilskins will fit in a year or two."))
            ((Said 'look/sea,water,wave') (Print "Calm, for now. It is hiding the Teeth, a mile of rocks just under."))
            ((Said 'look/sky,cloud,sun,moon,star')
                (Print
                    (if (Done dLit) "A thin moon, and more stars than anyone needs."
                    else "The sun is a hand's breadth above the hills, and not waiting.")))
            ((Said 'look/boat')
                (Print
                    (if (Done dLit) "The herring fleet is coming in, in a line, well clear of the rocks."
                    else "One sail is in sight. Eleven more are somewhere behind it.")))
            ((Said 'look,read,search/*') (Print "You see nothing of the kind that matters here."))
            ((Said 'light,use/match')
                (Print (if (gEgo has: iMatches) "There are only three. Save them for the lamp." else "You have none.")))
            ((Said 'eat/fish') (Print (if (gEgo has: iFish) "You are not yet that hungry." else "Supper is later.")))
            ((Said 'wear/*') (Print "You are dressed for any weather already."))
            ((Said 'take/*') (Print "You can do without that."))
            ((Said 'talk,ask[/*][/*]') (Print "Only the wind answers."))
            ((Said 'swim,jump[/*]') (Print "Then who would keep the light?"))
            ((Said 'sit,sleep,wait[/*]') (Print "There will be time for that when the boats are in."))
            ((Said 'go,climb[/*]') (Print "Walk with the arrow keys, or click where you want to go.")))))

(instance ego of Ego (properties view vWren))
(instance cast of List (properties))
(instance features of List (properties))
(instance sounds of List (properties))
(instance inventory of Inventory (properties))
(instance point of Sound (properties number sndPoint))

(instance can of Item
    (properties name "Oil can" noun '/can,oil>' owner OUTSIDE view vIcons cel 1)

    (method (show)
        (= description
            (if (and (Done dOil) (not (Done dFilled))) "Full to the spout, and heavier than it looks."
            else "Empty, except for the smell."))
        (super show:)))

(instance herring of Item
    (properties
        name "Herring" noun '/fish>' owner OUTSIDE view vThings loop 1 cel 1
        description "It has been bait since Tuesday. Somebody might still want it."))

(instance towerKey of Item
    (properties
        name "Tower key" noun '/key>' owner COTTAGE view vThings loop 1 cel 0
        description "Brass, and as long as your hand. It takes talent to lose a key like this."))

(instance matches of Item
    (properties
        name "Matches" noun '/match>' owner COTTAGE view vThings loop 1 cel 2
        description "Storm matches, still warm from the cat."))
