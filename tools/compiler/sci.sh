; SCI Companion's names for the numbers that only games need. Those that scenes know need no header.

(enum $80 rsVIEW rsPIC rsSCRIPT rsTEXT rsSOUND rsMEMORY rsVOCAB rsFONT rsCURSOR rsPATCH)

(enum evNULL evMOUSEBUTTON evMOUSERELEASE evMOUSE evKEYBOARD)
(define evMOUSEKEYBOARD $0005)
(define evJOYSTICK $0040)
(define evSAID $0080)
(define evALL_EVENTS $7fff)
(define emSHIFT 3)
(define emCTRL 4)
(define emALT 8)
(enum CENTER UP UPRIGHT RIGHT DOWNRIGHT DOWN DOWNLEFT LEFT UPLEFT)

(enum sndINIT sndPLAY sndNOP sndDISPOSE sndSET_SOUND sndSTOP sndPAUSE sndRESUME sndVOLUME sndUPDATE sndFADE
    sndCHECK_DRIVER sndSTOP_ALL)
(enum 109 smMENU_SAID smMENU_TEXT smMENU_SHORTCUTKEY smMENU_ENABLE)
(enum rtTOP rtLEFT rtBOTTOM rtRIGHT)
(enum gtTIME_ELAPSED gtTIME_OF_DAY)
(enum diGET_DEVICE diGET_CURRENT_DEVICE diPATHS_EQUAL diIS_FLOPPY)
(define ctlSELECTOR 6)
