; Sound, as scripts see it. Sound 1 has three cues and a loop point; sound 2 is a long note.
(script# 12)
(public sounds 0)

(instance tune of Sound (properties number 1 priority 5))
(instance drone of Sound (properties number 2 priority 1))

(procedure (Do label operation)
    (Note label (DoSound operation &rest))
)

(procedure (Start sound loops)
    (DoSound sndINIT (sound loop: loops signal: 0))
    (sound note: "init")
    (DoSound sndPLAY sound)
    (tune note: "play") (drone note: "play")
)

(procedure (Hear sound)
    (if (sound signal?)
        (sound note: "signal")
        (sound signal: 0)
    )
)

(procedure (Listen ticks)
    (while ticks
        (Wait 1)
        (Hear tune) (Hear drone)
        (-- ticks)
    )
    (tune note: "now") (drone note: "now")
)

(procedure (Drop sound)
    (DoSound sndDISPOSE (sound handle?))
    (NoteHeap "disposed")
)

(instance sounds of Object
    (method (doit &tmp paused)
        (Do "voices" sndCHECK_DRIVER)
        (Do "volume" sndVOLUME) (Do "volume" sndVOLUME 7) (Do "volume" sndVOLUME)
        (Do "sound on" sndSET_SOUND) (Do "sound on" sndSET_SOUND FALSE) (Do "sound on" sndSET_SOUND TRUE)
        (Start tune 2) (Listen 70) (Drop tune)

        (Start drone 1) (Listen 5)
        (Start tune -1) (Listen 15)
        (= paused (DoSound sndPAUSE TRUE)) (Listen 20)
        (Note "paused" paused (DoSound sndPAUSE paused)) (Listen 40)
        (DoSound sndUPDATE (tune loop: 1)) (Listen 40)
        (DoSound sndFADE (drone handle?)) (Listen 200)
        (Drop tune) (Drop drone)

        (Start tune 1) (Listen 3)
        (Start drone 1)
        (DoSound sndSTOP (tune handle?)) (Listen 3)
        (DoSound sndSTOP_ALL) (Listen 3)
    )
)
