;;; Sierra Script 1.0 - (do not remove this comment)
(include sci.sh)

; Rooms. Each has the script and, but for the title, the picture of its number.
(enum 1 OUTSIDE COTTAGE TOWER TITLE)

; Scripts that are loaded only while they are needed
(define KEEPER_SCRIPT 5)
(define SAVES_SCRIPT 990)

; What Wren can carry, in the order of gInventory.
(enum iCan iFish iKey iMatches)

; What has been done, as bits of gDeeds. Each scores once.
(define dTalked   $0001)
(define dCan      $0002)
(define dFish     $0004)
(define dKey      $0008)
(define dOil      $0010)
(define dCat      $0020)
(define dUnlocked $0040)
(define dFilled   $0080)
(define dLit      $0100)
(define dReported $0200)
(define POINTS_A_DEED 5)
(define MAX_SCORE 50)

; Views
(enum 1 vKeeper vGull vFire vIcons vWren vDoors vLamp vThings)
(define loopReach 4)

; Sounds
(enum 1 sndTheme sndBell sndPoint sndWaltz sndJig sndHornpipe sndClockwork)
(enum 8 sndDoor sndLocked sndOil sndMatches sndCat sndGull)

; Each room's music loops, and gives way to any other sound.
(define FOREVER -1)
(define MUSIC_PRIORITY -1)

; The control colours of the pictures
(define WAY_OUT ctlMAROON)
(define ERRAND ctlGREEN)

; These are Sierra's own names, which SCI Companion's sci.sh lacks.
(enum loopE loopW loopS loopN)
(enum SYSFONT USERFONT)
(define ARROW_CURSOR 999)
(define KEY_ENTER $000d)
(define KEY_SHIFT_TAB $0f00)

; The bits of a view's signal
(define hideActor $0008)
(define actorHidden $0080)
(define blocked $0400)
(define ignrHrz $2000)
(define ignrAct $4000)
(define delObj $8000)

; The bits of a control's state
(define dActive $0001)
(define dExit $0002)
(define dSelected $0008)
