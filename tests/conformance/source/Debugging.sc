; The calls of the interpreter's debugger.
(script# 15)
(public debugging 0)

(instance specimen of Sound (properties priority 5))

(instance debugging of Object
    (method (doit) (SetDebug) (InspectObj specimen) (ShowSends) (ShowObjs) (ShowFree) (Profiler))
)
