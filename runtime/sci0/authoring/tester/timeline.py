"""All that was played since the scripts last changed. Each entry into a room by the tester begins a session of it."""

from sci0.authoring.tester.past import Past
from sci0.authoring.tester.session import Session
from sci0.authoring.tester.start import Start
from sci0.formats.game import Game

_MOST_RUNNING = 4  # sessions that keep their machine. The others are played again when they are wanted


class Timeline:
    """A position counts ticks from the beginning, through one session after another."""

    def __init__(self, start: Start, game: Game) -> None:
        self.session = Session(start, game)
        self._pasts, self._at = [self.session.past], 0
        self._running = [self.session]  # the one on view is last

    def add(self, start: Start, game: Game) -> None:
        """It follows the moment on view."""
        session = Session(start, game)
        self.session.forget_future()
        self._pasts = [*self._told, session.past]
        self.session.past.followed = True
        self._show(len(self._pasts) - 1, session)

    @property
    def _told(self) -> list[Past]:
        """A deed in an earlier session has done away with the later ones."""
        return self._pasts if self.session.past.followed else self._pasts[: self._at + 1]

    @property
    def position(self) -> int:
        return sum(past.ticks for past in self._pasts[: self._at]) + self.session.now - self.session.past.earliest

    @property
    def end(self) -> int:
        return sum(past.ticks for past in self._told) - 1

    def tick(self) -> None:
        session = self.session
        if session.past.followed and (session.over or session.now >= session.past.last):
            self._go_to(self._at + 1, 0)
        else:
            session.tick()

    def go_to(self, position: int) -> None:
        position = min(max(position, 0), self.end)
        for at, past in enumerate(self._told):
            if position < past.ticks:
                self._go_to(at, position)
                return
            position -= past.ticks

    def _go_to(self, at: int, ticks: int) -> None:
        past, game = self._pasts[at], self.session.game
        session = next((each for each in self._running if each.past is past), None) or Session(past, game)
        if session.game is not game:
            session.use_game(game, art_changed=True, words_changed=False)
        self._pasts = self._told
        self._show(at, session)
        session.go_to(past.earliest + ticks)

    def _show(self, at: int, session: Session) -> None:
        self._at, self.session = at, session
        self._running = [*(each for each in self._running if each is not session), session][-_MOST_RUNNING:]
