; This room takes the place of one of a real game's puzzle screens, and leaves typing on.
(include sci.sh)
(public plantedPuzzle 0)

(instance plantedPuzzle of Rm
    (properties picture 940)

    (method (handleEvent event)
        (if (== (event type?) evMOUSEBUTTON) (event claimed: TRUE))))
