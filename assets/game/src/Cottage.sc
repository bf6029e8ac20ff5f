;;; Sierra Script 1.0 - (do not remove this comment)
; Inside the cottage: the oil, the key and the cat.
(script# 2)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Game)
(use Actor)
(use Motion)
(use Dialog)
(use Sound)

(public cottage 0)

(instance cottage of Room
    (properties picture COTTAGE horizon 100)

    (method (init)
        (= palette (if (Done dLit) 1))
        (super init:)
        (music play: loop: FOREVER)
        (DoSound sndUPDATE music)
        (gEgo posn: 76 142 loop: loopE init:)
        (fire init: setCycle: Forward)
        (gFeatures
            add: cat add: bed add: coat add: barrel add: table add: book add: painting add: clock add: dresser
            add: casement add: net add: oar add: chest add: rug))

    (method (doit)
        (super doit:)
        (if (& (gEgo onControl:) WAY_OUT) (self newRoom: OUTSIDE)))

    (method (handleEvent event)
        (cond
            ((!= (event type?) evSAID))
            ((Said 'look[<around][/cottage]')
                (Print "One room, and everything in it within reach of the fire. The keeper's coat hangs by the door.
                    The oil barrel stands by the bed, and the bed belongs to the cat."))
            ((Said 'look,open,close/door') (Print "It stands open, on the left."))
            ((or (Said 'search,open/coat,pocket') (Said 'look/pocket') (Said 'look<in/coat')) (SearchCoat))
            ((and (not (Done dKey)) (Said 'take/key[/coat,pocket]')) (SearchCoat))
            ((or (Said 'fill/can[/oil,barrel]') (Said 'take,pour,put/oil[/can,barrel]') (Said 'use,open/barrel,can'))
                (FillCan))
            ((or (Said 'give,feed,use,put/fish[/cat,bed]') (Said 'feed/cat[/fish]')) (FeedCat))
            ((Said 'open,unlock/chest,dresser') (Print "That is the keeper's own business."))
            ((Said 'pet,talk/cat') (Print "One ear turns toward you, notes your rank, and turns back."))
            ((Said 'move,wake/cat') (Print "He becomes, without moving, about three times as heavy."))
            ((Done dCat))
            ((or (Said 'look,search/bed') (Said 'look/match') (Said 'look<under/cat'))
                (Print "One corner of a matchbox shows from under the cat."))
            ((Said 'take/match[/*]') (Print "A paw comes down on the box. He may be open to offers.")))))

(procedure (SearchCoat)
    (cond
        ((Done dKey) (Print "Only string, and a peppermint that has been to sea."))
        ((Near 74 128 30) (Gain iKey dKey "Under some string, in the last pocket you try, is the tower key."))))

(procedure (FillCan)
    (cond
        ((Done dOil) (Print "One canful lasts the night."))
        ((not (gEgo has: iCan)) (Print "You will need something to carry the oil in."))
        ((Near 252 164 42)
            (gurgle play:)
            (Gain iCan dOil "You turn the tap and fill the can, and only a little of one boot."))))

(procedure (FeedCat)
    (cond
        ((Done dCat) (Print "The Admiral has dined."))
        ((not (gEgo has: iFish)) (Print "You have nothing that he would open an eye for."))
        ((Near 280 150 56)
            (gEgo put: iFish)
            (miaow play:)
            (Print "You hold the herring just out of reach. The Admiral thinks it over, and rises like a loaf."
                #at -1 20)
            (Gain iMatches dCat "You have the matches out before he lands. Of the herring there is no further news."))))

(instance fire of Prop
    (properties
        view vFire x 118 y 118 cycleSpeed 1 signal ignrAct
        noun '/fire>' description "Driftwood, burning with a salty crackle."
        refusal "It would never last a hundred and twelve steps."))

(instance cat of Feature
    (properties
        noun '/cat>' description "The Admiral: ginger, enormous, and asleep on the bed with one eye."
        refusal "Better sailors than you have tried."))

(instance bed of Feature
    (properties noun '/bed>' description "The keeper is allowed the edge of it."))

(instance coat of Feature
    (properties
        noun '/coat,hat>' description "The keeper's oilskin, still damp from last night. One pocket hangs low."
        refusal "You have one of your own. It is the pockets that are worth a search."))

(instance barrel of Feature
    (properties
        noun '/barrel,oil>' description "Forty gallons of lamp oil, with a brass tap."
        refusal "It would be easier to bring the lamp down. Fill a can."))

(instance table of Feature
    (properties noun '/table,stool,lamp>' description "A mug, a small lamp, and a book lying open."))

(instance book of Feature
    (properties
        noun '/book>' description "\"Care of the Knees\", by a Retired Steeplejack. The margins are full of argument."
        refusal "You would lose his place."))

(instance painting of Feature
    (properties noun '/painting,boat>' description "The Mary Ellen under full sail, in the days when she had one."))

(instance clock of Feature
    (properties noun '/clock,mantel>' description "It has said three o'clock for years. The keeper goes by the sun."))

(instance dresser of Feature
    (properties noun '/dresser,plate>' description "Three good plates, kept for an inspector who has never come."))

(instance casement of Feature
    (properties noun '/window,flower>' description "A geranium, with the best view on the coast."))

(instance net of Feature
    (properties noun '/net,rope>' description "More hole than is usual, even in a net."))

(instance oar of Feature
    (properties noun '/oar>' description "One of a pair. He does not care to talk about it."))

(instance chest of Feature
    (properties noun '/chest>' description "The keeper's sea chest. It holds one suit, for weddings and inquests."))

(instance rug of Feature
    (properties noun '/rug,floor>' description "Plaited from forty years of worn-out jerseys."))

(instance music of Sound (properties number sndHornpipe priority MUSIC_PRIORITY))
(instance gurgle of Sound (properties number sndOil))
(instance miaow of Sound (properties number sndCat))
