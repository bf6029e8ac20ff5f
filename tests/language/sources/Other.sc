(script# 1)

(public doubler 0 Far 2)

(local [padding 300] last = 7)

(procedure (Far number)
    (Note (StrLen (doubler text?)))
    (+ number last))

(instance doubler of Counter
    (properties value 1 text "four")
    (method (add amount)
        (super add: (* 2 amount))
        (return value)))
