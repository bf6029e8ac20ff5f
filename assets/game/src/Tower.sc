;;; Sierra Script 1.0 - (do not remove this comment)
; The lamp room.
(script# 3)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Game)
(use Actor)
(use Motion)
(use Dialog)
(use Sound)

(public tower 0)

; Where Wren stands to work at the lamp
(define LAMP_X 160)
(define LAMP_Y 162)

(instance tower of Room
    (properties picture TOWER horizon 100)

    (method (init)
        (= palette (if (Done dLit) 1))
        (super init:)
        (music play: loop: FOREVER)
        (DoSound sndUPDATE music)
        (gEgo posn: 114 152 loop: loopE init:)
        (if (Done dLit) (ShowFlame))
        (gFeatures add: bell add: telescope add: logbook add: stairs add: crank add: stores add: panes))

    (method (doit)
        (super doit:)
        (if (& (gEgo onControl:) WAY_OUT) (self newRoom: OUTSIDE)))

    (method (handleEvent event)
        (cond
            ((!= (event type?) evSAID))
            ((Said 'look[<around][/tower]')
                (Print "Glass all round, and the great lamp in the middle. There is a desk with the log, a telescope,
                    and a fog bell. The stairs go down on the left."))
            ((Said 'look,search/lamp,light')
                (Print
                    (cond
                        ((Done dLit) "One small flame, and a thousand prisms telling the whole sea about it.")
                        ((Done dFilled) "The wick has drunk its oil. It wants only a match.")
                        (else "A beehive of cold glass, taller than you. The burner inside is dry."))))
            ((or (Said 'fill,oil/lamp,light[/oil,can]') (Said 'pour,put,use/oil,can[/lamp,light]')) (FillLamp))
            ((or (Said 'light,use/lamp,light,match[/lamp,light,match]') (Said 'turn<on/lamp,light')) (LightLamp))
            ((Said 'ring,use,move/bell,rope') (self setScript: ringing))
            ((Said 'use/telescope') (Print (telescope description?)))
            ((Said 'turn,use,move/crank')
                (Print "The clockwork is wound already. That much he can do sitting down.")))))

(procedure (FillLamp)
    (cond
        ((Done dFilled) (Print "It is full."))
        ((not (Done dOil)) (Print "You have no oil. It is a hundred and twelve steps away, in the cottage."))
        ((Near LAMP_X LAMP_Y 30) (gRoom setScript: filling))))

(procedure (LightLamp)
    (cond
        ((Done dLit) (Print "It is lit, and doing nicely."))
        ((not (Done dFilled)) (Print "A dry wick would only smoulder. Fill the lamp first."))
        ((not (gEgo has: iMatches)) (Print "You have nothing to light it with."))
        ((Near LAMP_X LAMP_Y 30) (gRoom setScript: lighting))))

(procedure (ShowFlame)
    (lens init: setPri: 11)
    (flame init: setPri: 11 setCycle: Forward))

; Wren steps up to the lamp and reaches into it. State 2 is the work, and state 3 lowers her arm.
(class Chore of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0
                (HandsOff)
                (gEgo setMotion: MoveTo LAMP_X LAMP_Y self))
            (1 (gEgo loop: loopReach cel: 0 cycleSpeed: 2 setCycle: EndLoop self))
            (3 (gEgo setCycle: BegLoop self))
            (4 (gEgo loop: loopN cycleSpeed: 0 setCycle: Walk)))))

(instance filling of Chore
    (properties)

    (method (changeState newState)
        (super changeState: newState)
        (switch state
            (2
                (gurgle play:)
                (Achieve dFilled)
                (Print "You pour until the burner will take no more, and trim the wick square." #at -1 16)
                (self cue:))
            (4
                (HandsOn)
                (self dispose:)))))

(instance lighting of Chore
    (properties)

    (method (changeState newState)
        (super changeState: newState)
        (switch state
            (2
                (strike play:)
                (Print "The first match breaks. The second goes out. You have a word with the third." #at -1 16)
                (strike dispose:)
                (Achieve dLit)
                (ShowFlame)
                (self cue:))
            (4 (theme play: self))
            ; The tune's cue
            (5 (gRoom palette: 1 style: dpOPEN_CHECKBOARD drawPic:))
            ; And its end
            (6
                (Print "Night comes down, and the beam goes out to meet it. Far off, one by one, twelve sails turn for
                    home. The keeper will want to hear." #at -1 16)
                (HandsOn)
                (self dispose:)))))

(instance ringing of Script
    (properties)

    (method (changeState newState)
        (switch (= state newState)
            (0
                (HandsOff)
                (toll play: self))
            ; The sound cues each of its two strokes
            (3
                (Print "From a long way below comes a voice: \"Is there fog? There is NOT.\"" #at -1 16)
                (HandsOn)
                (self dispose:))
            (else (ShakeScreen 1)))))

(instance theme of Sound (properties number sndTheme priority 1))
(instance toll of Sound (properties number sndBell priority 1))
(instance music of Sound (properties number sndClockwork priority MUSIC_PRIORITY))
(instance gurgle of Sound (properties number sndOil))
(instance strike of Sound (properties number sndMatches))

(instance lens of Prop (properties view vLamp loop 1 x 161 y 103 signal ignrAct))
(instance flame of Prop (properties view vFire loop 1 x 160 y 104 z 20 cycleSpeed 1 signal ignrAct))

(instance bell of Feature
    (properties
        noun '/bell,rope>' description "The fog bell. It is to be rung in fog, and on no account for fun."
        refusal "It weighs more than you do."))

(instance telescope of Feature
    (properties
        noun '/telescope>' description "You count twelve brown sails, low in the water with herring."
        refusal "It is screwed to the floor, because of the last apprentice."))

(instance logbook of Feature
    (properties
        noun '/book,table>' refusal "The log never leaves the tower."
        description "Fourteen thousand entries, all the same: \"Lit at dusk. Nothing to report.\" He is proud of
            every one."))

(instance stairs of Feature
    (properties noun '/stair>' description "A hundred and twelve. You made it a hundred and thirteen, but he is sure."))

(instance crank of Feature
    (properties noun '/crank>' description "It winds the clockwork that turns the lens."))

(instance stores of Feature
    (properties
        noun '/mop,bottle>' description "A mop, vinegar for the glass, and polish for the brass. That is tomorrow."
        refusal "Tomorrow."))

(instance panes of Feature
    (properties noun '/window>' description "Twenty-four panes, and you know both sides of each."))
