; Objects with the properties that the kernel looks for, and next to no behaviour.
(script# 999)

(class Object
    (method (new) (return (Clone self)))
    (method (doit))
)

(class Event of Object
    (properties type 0 message 0 modifiers 0 y 0 x 0 claimed 0)

    (method (note label) (Note label type message modifiers x y claimed))
)

(class Actor of Object
    (properties
        y 0 x 0 z 0 heading 0 yStep 2 view 0 loop 0 cel 0 priority 0 underBits 0 signal 0
        nsTop 0 nsLeft 0 nsBottom 0 nsRight 0 lsTop 0 lsLeft 0 lsBottom 0 lsRight 0
        brTop 0 brLeft 0 brBottom 0 brRight 0
        illegalBits $8000 xLast 0 yLast 0 xStep 3 moveSpeed 0 looper 0 mover 0 cast 0
    )

    (method (doit) (if mover (DoBresen mover)))

    (method (canBeHere)
        (BaseSetter self)
        (return (CanBeHere self cast))
    )

    (method (delete)
        (NoteText "delete" name)
        (DeleteKey cast self)
        (UnLoad rsMEMORY underBits)
    )

    (method (join list)
        (= cast list)
        (AddToEnd list (NewNode self) self)
    )

    (method (note) (NoteText "actor" name x y loop cel priority signal nsTop nsLeft nsBottom nsRight lsTop lsRight))
)

(class Motion of Object
    (properties client 0 x 0 y 0 dx 0 dy 0 b-moveCnt 0 b-i1 0 b-i2 0 b-di 0 b-xAxis 0 b-incr 0)

    (method (mix) (Mix dx) (Mix dy) (Mix b-i1) (Mix b-i2) (Mix b-di) (Mix b-xAxis) (Mix b-incr) (Mix b-moveCnt))
)

(class Jump of Motion
    (properties xStep 0 yStep 0)
)

(class Avoider of Object
    (properties client 0 heading 0)
)

(class Sound of Object
    (properties state 0 number 0 priority 0 loop 1 handle 0 signal 0)

    (method (note label) (NoteText label name state loop signal))
)

(class Control of Object
    (properties
        type 0 state 0 nsTop 0 nsLeft 0 nsBottom 0 nsRight 0
        text 0 font 0 mode 0 view 0 loop 0 cel 0 max 0 cursor 0 x 0 y 0 lsTop 0 mark 0
    )
)
