; The game is built with another script in this one's place, as if the class table were out of date.
(script# 16)

(class Lost of Object)
