;;; Sierra Script 1.0 - (do not remove this comment)
; Windows with text, an icon, a line to type in and buttons. One is open at a time.
(script# 255)
(include game.sh)
(use Main)
(use System)

(public Print 0)

(define GAP 4)
(define TITLE_HEIGHT 10)
; Widths for TextSize
(define WRAPPED 0)
(define ONE_LINE -1)

; (Print text [#title text] [#at x y] [#icon view loop cel] [#edit buffer length] [#button text value]...)
; A place of -1 is the middle. It returns the button's value, TRUE if there are no buttons, and FALSE for Escape.
(procedure (Print text options &tmp i)
    (Dialog init: text)
    (for ((= i 0)) (< i (- argc 1)) ((++ i))
        (switch [options i]
            (#title (Dialog title: [options (++ i)]))
            (#at (Dialog x: [options (++ i)] y: [options (++ i)]))
            (#icon (Dialog icon: [options (++ i)] [options (++ i)] [options (++ i)]))
            (#edit (Dialog edit: [options (++ i)] [options (++ i)]))
            (#button (Dialog button: [options (++ i)] [options (++ i)] FALSE))))
    (Dialog doit:))

; `type` says which of the other properties the kernel reads.
(class Control of Obj
    (properties
        type ctlTEXT state 0 nsTop 0 nsLeft 0 nsBottom 0 nsRight 0
        text 0 font USERFONT mode alLEFT max 0 cursor 0 view 0 loop 0 cel 0 value 0)

    (method (measure sample width margin &tmp [box 4])
        (TextSize @box sample font width)
        (= nsRight (+ [box rtRIGHT] (* 4 margin)))
        (= nsBottom (+ [box rtBOTTOM] margin)))

    (method (move right down)
        (+= nsLeft right)
        (+= nsRight right)
        (+= nsTop down)
        (+= nsBottom down))

    (method (draw) (DrawControl self))

    (method (select chosen)
        (= state (if chosen (| dActive dExit dSelected) else (| dActive dExit)))
        (self draw:))

    (method (contains event) (and (<= nsLeft (event x?) nsRight) (<= nsTop (event y?) nsBottom))))

(class Dialog of List
    (properties title 0 x -1 y -1 width 0 height 0 indent 0 field 0 buttons 0 choice 0)

    (method (init text &tmp control)
        (= title (= field (= buttons (= choice 0))))
        (= x (= y -1))
        (= width (= height (= indent GAP)))
        ((= control (Control new:)) text: text measure: text WRAPPED 0)
        (self place: control indent height))

    (method (place control left top)
        (control move: left top)
        (if (< width (+ (control nsRight?) GAP)) (= width (+ (control nsRight?) GAP)))
        (if (< height (+ (control nsBottom?) GAP)) (= height (+ (control nsBottom?) GAP)))
        (self add: control))

    ; It stands at the left, and moves the rest aside.
    (method (icon view loop cel &tmp control room)
        (= room (+ (CelWide view loop cel) (* 2 GAP)))
        (self eachElementDo: #move room 0)
        (+= indent room)
        (+= width room)
        ((= control (Control new:))
            type: ctlICON view: view loop: loop cel: cel
            nsRight: (CelWide view loop cel) nsBottom: (CelHigh view loop cel))
        (self place: control GAP GAP))

    (method (edit buffer length)
        ((= field (Control new:))
            type: ctlEDIT state: dActive text: buffer max: length cursor: (StrLen buffer) measure: "M" ONE_LINE 0)
        (field nsRight: (* length 6))
        (self place: field indent height))

    ; Buttons come last. One stands beside the one before, unless it is to begin a row.
    (method (button text value beginsRow &tmp control before)
        (= before (self at: (- size 1)))
        ((= control (Control new:))
            type: ctlBUTTON state: (| dActive dExit) font: SYSFONT text: text value: value measure: text ONE_LINE 2)
        (if (or beginsRow (not buttons))
            (self place: control indent (+ height 1))
        else
            (self place: control (+ (before nsRight?) (* 2 GAP)) (before nsTop?)))
        (++ buttons))

    (method (doit &tmp window answer)
        (if (== x -1) (= x (/ (- 320 width) 2)))
        (if (== y -1) (= y (/ (+ (- 190 height) (if title TITLE_HEIGHT)) 2)))
        (= window (NewWindow y x (+ y height) (+ x width) title (if title nwTITLE) nwON_TOP clBLACK clWHITE))
        (self eachElementDo: #draw)
        (if buttons (self choose: 0))
        (while (== (= answer (self answer:)) -1))
        (DisposeWindow window)
        (self eachElementDo: #dispose release:)
        (return answer))

    (method (buttonAt index) (self at: (+ (- size buttons) index)))

    (method (choose index)
        ((self buttonAt: choice) select: FALSE)
        ((self buttonAt: (= choice (mod (+ index buttons) buttons))) select: TRUE))

    ; Take one event. The answer is -1 while the dialog stays open.
    (method (answer &tmp i)
        (input next:)
        (GlobalToLocal input)
        (switch (input type?)
            (evKEYBOARD
                (switch (input message?)
                    (KEY_ESCAPE (return FALSE))
                    (KEY_ENTER (return (if buttons ((self buttonAt: choice) value?) else TRUE))))
                (if buttons (self choose: (+ choice (Step (input message?))))))
            (evMOUSEBUTTON
                (if (not (or buttons field)) (return TRUE))
                (for ((= i 0)) (< i buttons) ((++ i))
                    (if ((self buttonAt: i) contains: input) (return ((self buttonAt: i) value?))))))
        (if field (EditControl field input))
        (return -1)))

; How far a key moves the choice of button.
(procedure (Step key)
    (cond
        ((or (== key KEY_TAB) (== key KEY_DOWN) (== key KEY_RIGHT)) 1)
        ((or (== key KEY_SHIFT_TAB) (== key KEY_UP) (== key KEY_LEFT)) -1)
        (else 0)))

(instance input of Event
    (properties))
