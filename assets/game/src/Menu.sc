;;; Sierra Script 1.0 - (do not remove this comment)
; The menu bar. Its items answer to keys and to typed words as well.
(script# 997)
(include sci.sh)
(include game.sh)
(use Main)
(use System)
(use Dialog)
(use User)
(use Saves)

(define SLOWEST 10)

; A menu's number times 256, plus the item's. Dividing lines count.
(enum $101 mAbout mHelp)
(enum $201 mSave mRestore mLine mRestart mQuit)
(enum $301 mInventory mFaster mSlower mSound)

(class MenuBar of Obj
    (properties)

    (method (init)
        (AddMenu " Gull Point " "About:Help`#1")
        (AddMenu " Game " "Save`#5:Restore`#7:--!:Restart`#9:Quit`#0")
        (AddMenu " Action " "Inventory`#4:Faster`+:Slower`-:Sound on or off`#2")
        (SetMenu mHelp smMENU_SAID 'help')
        (SetMenu mSave smMENU_SAID 'save[/game]')
        (SetMenu mRestore smMENU_SAID 'restore[/game]')
        (SetMenu mRestart smMENU_SAID 'restart[/game]')
        (SetMenu mQuit smMENU_SAID 'quit[/game]')
        (SetMenu mInventory smMENU_SAID 'inventory'))

    (method (handleEvent event)
        (switch (MenuSelect event)
            (mAbout
                (Print "A small game for Sierra's SCI0 interpreter, made to go with sci0. Its sources are in the src
                    folder."
                    #title "The Keeper of Gull Point" #icon vIcons 0 2))
            (mHelp
                (Print "Walk with the arrow keys, or click where you want to go.\n\nType what you want to do, such as
                    \"look\", \"take the can\" or \"talk to the keeper\". Space brings back the last line.\n\nTab shows
                    what you carry, and Escape the menus."
                    #title "How to play"))
            (mSave
                (if (User canInput?) (SaveDialog) else (Print "This is not the moment to save."))
                (DisposeScript SAVES_SCRIPT))
            (mRestore
                (RestoreDialog)
                (DisposeScript SAVES_SCRIPT))
            (mRestart
                (if (Print "Begin the evening again?" #button "Restart" TRUE #button "Go on" FALSE) (RestartGame)))
            (mQuit (= gQuit (Print "Leave Gull Point?" #button "Quit" TRUE #button "Stay" FALSE)))
            (mInventory (gInventory show:))
            (mFaster (if (> gSpeed 1) (-- gSpeed)))
            (mSlower (if (< gSpeed SLOWEST) (++ gSpeed)))
            (mSound (DoSound sndSET_SOUND (not (DoSound sndSET_SOUND)))))))
