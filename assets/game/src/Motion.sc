;;; Sierra Script 1.0 - (do not remove this comment)
; Cyclers change a prop's cel, and movers an actor's place. Each cues its caller when it is done.
(script# 992)
(include sci.sh)
(use Main)
(use System)

(class Cycle of Obj
    (properties client 0 caller 0 waited 0)

    (method (init owner whom)
        (= client owner)
        (if (> argc 1) (= caller whom)))

    (method (doit)
        (if (> (++ waited) (client cycleSpeed?))
            (= waited 0)
            (self advance: (client cel?) (- (NumCels client) 1))))

    (method (advance current last))

    (method (done)
        (if caller (caller cue:))
        (client setCycle: 0)))

(class Forward of Cycle
    (properties)
    (method (advance current last) (client cel: (if (< current last) (+ current 1) else 0))))

(class Walk of Forward
    (properties)
    (method (advance current last)
        (if (client mover?) (super advance: current last) else (client cel: 0))))

(class EndLoop of Cycle
    (properties)
    (method (advance current last)
        (if (< current last) (client cel: (+ current 1)) else (self done:))))

(class BegLoop of Cycle
    (properties)
    (method (advance current)
        (if current (client cel: (- current 1)) else (self done:))))

; A straight line, which ends at its goal or at the first obstacle. The kernel keeps its working in dx to b-incr.
(class Motion of Obj
    (properties client 0 caller 0 x 0 y 0 dx 0 dy 0 b-moveCnt 0 b-i1 0 b-i2 0 b-di 0 b-xAxis 0 b-incr 0)

    (method (init owner toX toY whom)
        (= client owner)
        (= x toX)
        (= y toY)
        (if (> argc 3) (= caller whom))
        (if (not (self arrived:)) (client face: x y))
        (InitBresen self))

    (method (arrived) (and (== x (client x?)) (== y (client y?))))

    (method (doit)
        (DoBresen self)
        (if (or (self arrived:) (client isBlocked:))
            (if caller (caller cue:))
            (client setMotion: 0))))

(class MoveTo of Motion
    (properties))
