;;; Sierra Script 1.0 - (do not remove this comment)
; The point by night, until a key or a click.
(script# 4)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Game)
(use User)
(use Sound)

(public titleRoom 0)

(procedure (Caption text y font colour &tmp shadow)
    (for ((= shadow 1)) (>= shadow 0) ((-- shadow))
        (Display text
            dsCOORD shadow (+ y shadow) dsWIDTH 319 dsALIGN alCENTER dsFONT font
            dsCOLOR (if shadow clBLACK else colour))))

(instance titleRoom of Room
    (properties picture OUTSIDE palette 1)

    (method (init)
        (super init:)
        (music play: loop: FOREVER)
        (DoSound sndUPDATE music)
        (User canControl: FALSE canInput: FALSE)
        (Animate)
        (Caption "THE KEEPER OF GULL POINT" 166 SYSFONT clYELLOW)
        (Caption "Press a key to begin, or F1 for help" 178 USERFONT clWHITE))

    (method (handleEvent event)
        (if (& (event type?) evMOUSEKEYBOARD)
            (event claimed: TRUE)
            (self newRoom: OUTSIDE))))

(instance music of Sound (properties number sndWaltz priority MUSIC_PRIORITY))
