;;; Sierra Script 1.0 - (do not remove this comment)
; What stands in a room: features are painted in its picture, props are drawn over it, and actors move.
(script# 998)
(include game.sh)
(use Main)
(use System)
(use Dialog)
(use Motion)

; `noun` is a Said spec such as '/cat>'. `refusal` is why it cannot be taken.
(class Feature of Obj
    (properties y 0 x 0 z 0 noun 0 description 0 refusal 0)

    (method (init) (gFeatures add: self))

    (method (handleEvent)
        (cond
            ((not (and noun (Said noun))))
            ((Said 'look,read,search/*') (Print description))
            ((and refusal (Said 'take/*')) (Print refusal)))))

; The kernel wants each rectangle's four sides together, and in this order.
(class Prop of Feature
    (properties
        view 0 loop 0 cel 0 priority 0 underBits 0 signal 0
        nsTop 0 nsLeft 0 nsBottom 0 nsRight 0
        lsTop 0 lsLeft 0 lsBottom 0 lsRight 0
        brTop 0 brLeft 0 brBottom 0 brRight 0
        yStep 2 cycleSpeed 0 cycler 0)

    (method (init)
        (super init:)
        (gCast add: self)
        (BaseSetter self))

    (method (doit) (if cycler (cycler doit:)))

    (method (posn newX newY)
        (= x newX)
        (= y newY)
        (BaseSetter self))

    (method (setPri band)
        (= priority band)
        (|= signal fixPriOn))

    (method (setCycle kind)
        (if cycler (cycler dispose:))
        (if (= cycler (if kind (kind new:))) (cycler init: self &rest)))

    ; Animate takes it off the screen, and then sends delete.
    (method (dispose) (|= signal (| hideActor delObj)))

    (method (delete)
        (&= signal (~ (| hideActor actorHidden delObj)))
        (self setCycle: 0)
        (gFeatures delete: self)
        (gCast delete: self)))

(class Actor of Prop
    (properties heading 0 xStep 3 moveSpeed 0 illegalBits ctlWHITE xLast 0 yLast 0 mover 0 looper 0)

    (method (doit)
        (= xLast x)
        (= yLast y)
        (if mover (mover doit:))
        (super doit:)
        (BaseSetter self))

    (method (setMotion kind)
        (if mover (mover dispose:))
        (&= signal (~ blocked))
        (if (= mover (if kind (kind new:))) (mover init: self &rest)))

    (method (face towardX towardY)
        (DirLoop self (= heading (GetAngle x y towardX towardY))))

    (method (canBeHere)
        (BaseSetter self)
        (and (or (& signal ignrHrz) (>= y (gRoom horizon?))) (CanBeHere self (gCast elements?))))

    (method (isBlocked) (& signal blocked))
    (method (onControl) (OnControl CONTROL x y))
    (method (isNear placeX placeY reach) (<= (GetDistance x y placeX placeY) reach))

    (method (delete)
        (self setMotion: 0)
        (super delete:)))

(class Ego of Actor
    (properties edgeHit EDGE_NONE)

    (method (init)
        (super init:)
        (self setCycle: Walk))

    (method (doit)
        (super doit:)
        (= edgeHit
            (cond
                ((<= y (gRoom horizon?)) EDGE_TOP)
                ((>= x 319) EDGE_RIGHT)
                ((>= y 189) EDGE_BOTTOM)
                ((<= x 0) EDGE_LEFT)
                (else EDGE_NONE))))

    (method (has item) (== ((gInventory at: item) owner?) self))
    (method (get item) ((gInventory at: item) owner: self))
    (method (put item) ((gInventory at: item) owner: 0)))
