"""Works the screens as a person does: it looks through the control socket, and acts only on the touch panel."""

import time

from harness.checks import wait_until
from harness.devices import Touchscreen
from harness.guest import Guest
from harness.kiosk import Kiosk, View

# A second tap on one spot within 0.4 s is taken for a slip.
PAUSE = 0.5


class Finger:
    def __init__(self, guest: Guest) -> None:
        """Make a new one after a restart."""
        self.kiosk = Kiosk(guest)
        wait_until(self.kiosk.answers, "the kiosk to answer", timeout=300)
        self.panel = Touchscreen(guest)
        self.panel.wait_until_opened()

    def see(self, name: str, timeout: float = 120) -> View:
        """Waits until the view with that id, or else that text, is in sight and at rest."""
        last: View | None = None

        def settled() -> View | None:
            nonlocal last
            views = self.kiosk.views()
            before, last = last, views.get(name) or next((view for view in views.values() if view.text == name), None)
            return last if last and last.visible and last == before else None

        return wait_until(settled, f"{name} to show", timeout=timeout)

    def tap(self, *names: str) -> None:
        for name in names:
            self.panel.tap(*self.see(name).point())
            time.sleep(PAUSE)

    def type(self, text: str) -> None:
        for character in text:
            key = "key.space" if character == " " else f"key.{character.lower()}"
            self.see("keyboard")
            for _ in range(5):
                if key not in self.kiosk.views():
                    self.tap("key.layout")
            if character.isupper() and self.see("key.shift").value is None:
                self.tap("key.shift")
            self.tap(key)

    def open_settings(self, *pages: str) -> None:
        """Navigates from now playing to the settings, and then through the rows `settings.PAGE`."""
        self.tap("library", "settings")
        for page in pages:
            self.see("list")
            self.scroll_to(f"settings.{page}")
            self.tap(f"settings.{page}")

    def scroll_to(self, name: str) -> None:
        """Drags the list up, a little at a time, until that row can be tapped."""
        for _ in range(12):
            view = self.kiosk.views().get(name)
            if view and view.hit == view.frame:
                return
            x, y = self.see("list").point()
            self.panel.down(x, y)
            self.panel.move(x, y - 90)
            time.sleep(PAUSE)
            self.panel.up()
            time.sleep(PAUSE)
