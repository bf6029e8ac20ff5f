"""This package plays scenes, which are small scripts in Sierra's syntax that need no game of their own.

`language` compiles and runs a scene, `calls` is its library and `classes` has its View, Actor and so on. They all act
on the `Stage`. A scene that starts a game reaches the game's objects through `proxies.py`.
"""
