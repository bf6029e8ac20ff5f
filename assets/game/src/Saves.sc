;;; Sierra Script 1.0 - (do not remove this comment)
; Saving and restoring. The menu loads this script for as long as it takes.
(script# 990)
(include sci.sh)
(use Main)
(use Dialog)

(public SaveDialog 0 RestoreDialog 1)

(define SLOTS 8)
(define NAME_LETTERS 28)
; GetSaveFiles lists up to 20 names, newest first, in 18 words each.
(define NAME_WORDS 18)

(local
    count
    [names 361]
    [numbers 21])

(procedure (NameAt index) (return @[names (* index NAME_WORDS)]))

(procedure (ListSaves) (= count (GetSaveFiles (gGame name?) @names @numbers)))

; The index of the save that the player picks, or -1.
(procedure (Pick question &tmp i)
    (Dialog init: question)
    (for ((= i 0)) (and (< i count) (< i SLOTS)) ((++ i))
        (Dialog button: (NameAt i) (+ i 1) TRUE))
    (- (Dialog doit:) 1))

; A save replaces one of the same name.
(procedure (SaveDialog &tmp i [wanted NAME_WORDS])
    (ListSaves)
    (StrCpy @wanted (if (> count 0) (NameAt 0) else ""))
    (if (not (and (Print "Name this saved game:" #edit @wanted NAME_LETTERS) (StrLen @wanted))) (return))
    (for ((= i 0)) (and (< i count) (StrCmp @wanted (NameAt i))) ((++ i)))
    (if (and (>= i SLOTS) (== (= i (Pick "The shelf is full. Which shall it replace?")) -1)) (return))
    (if (not (SaveGame (gGame name?) (if (< i count) [numbers i] else i) @wanted gVersion))
        (Print "The game could not be saved.")))

(procedure (RestoreDialog &tmp i)
    (cond
        ((<= (ListSaves) 0) (Print "There are no saved games."))
        ((== (= i (Pick "Go back to:")) -1))
        ((CheckSaveGame (gGame name?) [numbers i] gVersion) (RestoreGame (gGame name?) [numbers i] gVersion))
        (else (Print "That was saved by another version of the game."))))
