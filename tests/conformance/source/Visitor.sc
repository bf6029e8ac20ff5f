; A script for others to load and dispose of.
(script# 6)
(public visitor 0 twin 1)

(local calls = 100)

(class Stranger of Object
    (properties age 33)
)

(instance visitor of Stranger
    (method (doit) (return (++ calls)))
)

(instance twin of Stranger)
