;;; Sierra Script 1.0 - (do not remove this comment)
; Things to carry.
(script# 995)
(include sci.sh)
(use Main)
(use System)
(use Dialog)

; `owner` is the hero, the number of the room where it lies, or 0 once it is used up.
(class Item of Obj
    (properties owner 0 noun 0 description 0 view 0 loop 0 cel 0)

    (method (show) (Print description #title name #icon view loop cel))

    (method (handleEvent)
        (cond
            ((not (and (== owner gEgo) (Said noun))))
            ((Said 'look,read,search/*') (self show:))
            ((Said 'take/*') (Print "You have that already."))
            ((Said 'drop/*') (Print "A keeper never puts a thing down until she is done with it.")))))

(class Inventory of List
    (properties)

    (method (show &tmp i item)
        (Dialog init: "You are carrying:")
        (for ((= i 0)) (< i size) ((++ i))
            (if (gEgo has: i) (Dialog button: ((self at: i) name?) (self at: i) TRUE)))
        (if (not (Dialog buttons?)) (Dialog button: "Nothing" FALSE TRUE))
        (if (= item (Dialog doit:)) (item show:))))
