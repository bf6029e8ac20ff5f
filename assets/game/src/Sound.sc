;;; Sierra Script 1.0 - (do not remove this comment)
; A sound cues its client at each of its cue points, and at its end.
(script# 989)
(include sci.sh)
(use Main)
(use System)

(define ENDED -1)

(class Sound of Obj
    (properties state 0 number 0 priority 0 loop 1 handle 0 signal 0 client 0)

    (method (play whom)
        (self dispose:)
        (= client (if argc whom))
        (= loop 1)
        (= signal 0)
        (gSounds add: self)
        (DoSound sndINIT self)
        (DoSound sndPLAY self))

    (method (doit)
        (if (and signal client) (client cue:))
        (if (== signal ENDED) (self dispose:) else (= signal 0)))

    (method (dispose)
        (if handle
            (DoSound sndDISPOSE handle)
            (= handle 0)
            (gSounds delete: self))))
