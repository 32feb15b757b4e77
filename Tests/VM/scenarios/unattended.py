"""A box that is left alone: cards, buttons, the clock, and strangers who press everything."""

import json
import random
from pathlib import Path

from harness import (
    CardReader,
    Finger,
    Guest,
    InputDevice,
    Kiosk,
    check,
    check_equal,
    put_tone,
    scenario,
    wait_for_tracks,
    wait_until,
)
from harness.background import Job
from scenarios.console import press

KEY_VOLUMEUP, KEY_PROG1, KEY_PLAYPAUSE = 115, 148, 164
# Mute, volume down and up, the arrows, next, play, previous and stop.
KEYS = (113, 114, KEY_VOLUMEUP, 103, 105, 106, 108, 163, KEY_PLAYPAUSE, 165, 166)
SECRET = "Forbidden"
CARDS = {"0011223344": "Kids/Animals", "0055667788": "Kids/Bedtime", "0099887766": SECRET}
INPUTS = 5000


def add_music(guest: Guest, seconds: int) -> None:
    songs = ("Kids/Animals/Bear", "Kids/Animals/Cow", "Kids/Bedtime/Moon", "Ambient/Rain", f"{SECRET}/{SECRET}")
    for song in songs:
        put_tone(guest, f"/srv/music/{song}.flac", seconds)


def title(kiosk: Kiosk, state: str = "playing") -> str | None:
    status = kiosk.status()
    return str(status["track"]["title"]) if status["state"] == state else None


def confirm_system_clock(guest: Guest) -> None:
    """Does what an NTP client does: adjtimex, with ADJ_MAXERROR and no error."""
    guest.run("python3 -c 'import ctypes; ctypes.CDLL(None).adjtimex((ctypes.c_long * 32)(4))'")


@scenario()
def a_card_and_a_button_are_taught_and_no_console_gets_the_number(guest: Guest) -> None:
    add_music(guest, 60)
    guest.run("systemctl mask --runtime getty@tty2 autovt@tty2; (sleep 600 </dev/tty2 >/dev/null 2>&1 &)")
    kiosk = Kiosk.start(guest, "/srv/music/Kids")
    wait_for_tracks(kiosk, 3)
    reader, buttons = CardReader(guest), InputDevice(guest, "gpio-keys", keys=[KEY_PROG1])
    finger = Finger(guest)
    reader.wait_until_opened()
    finger.tap("library", "tab.albums", "item.0", "page.more", "sheet.card")
    finger.see("message.title")
    reader.show("0011223344")
    wait_until(lambda: "0011223344" in kiosk.command("card list"), "the card to be taught")

    finger.tap("back", "search")
    finger.see("keyboard")
    kiosk.command("card assign 0055667788 /srv/music/Kids/Bedtime")
    reader.show("0055667788")
    wait_until(lambda: title(kiosk) == "Moon", "the card to play, and its Enter not to pause")
    check("5566" not in (kiosk.view("field").text or ""), "nothing to be typed into the search")

    kiosk.command("card action KEY_PROG1 next")
    reader.show("0011223344")
    wait_until(lambda: title(kiosk) == "Bear", "the card that was taught to play")
    buttons.press(KEY_PROG1)
    wait_until(lambda: title(kiosk) == "Cow", "the button to skip")

    press(guest, "ctrl", "alt", "f2")
    wait_until(lambda: guest.run("fgconsole") == "2", "the other console to show")
    reader.show("0055667788")
    wait_until(lambda: title(kiosk) == "Moon", "a card to play there too")
    press(guest, "q")
    wait_until(lambda: b"q" in guest.read("/dev/vcs2"), "the console to take a keyboard's keys")
    check(b"5566" not in guest.read("/dev/vcs2"), "it not to take the reader's")


@scenario(package=True, slow=True, lossy_disk=True)
def a_locked_box_outlasts_random_input_and_a_power_cut(guest: Guest) -> None:
    add_music(guest, 8)
    kiosk = Kiosk(guest)
    wait_for_tracks(kiosk, 5)
    for number, folder in CARDS.items():
        kiosk.command(f"card assign {number} /srv/music/{folder}")
    settings = {
        "volume.max": 55,
        "ui.visitor_folder": "/srv/music/Kids",
        "ui.visitor_pin": 90417326,
        "ui.visitor_may": "all",
        "ui.visitor_reset": "20s",
        "player.start_with": "/srv/music/Ambient",
        "player.start_volume": 40,
        "ui.visitor": "on",
    }
    guest.run("; ".join(f"tactus config set {name} {value}" for name, value in settings.items()) + "; sync")
    chance = random.Random(17)

    def is_at_programme() -> bool:
        status = kiosk.status()
        sound = (status["state"], status["volume"], status["muted"], (status["track"] or {}).get("title"))
        return sound == ("playing", 40, False, "Rain") and "controls" in kiosk.views()

    def press_everything() -> None:
        panel, reader, keys = Finger(guest).panel, CardReader(guest), InputDevice(guest, "Test remote", keys=KEYS)
        keys.wait_until_opened()
        guest.run("(tactus status --watch --json >/run/watched 2>&1 &)")
        for _ in range(INPUTS // 50):
            views = kiosk.views()
            leaks = [key for key, view in views.items() if key.startswith("settings.") or SECRET in (view.text or "")]
            check_equal(leaks, [], "what shows that must not")
            areas = [view.hit for view in views.values() if view.hit] + [(0, 0, 800, 480)]
            for _ in range(50):
                x, y, width, height = chance.choice(areas)
                spot = (x + chance.random() * (width - 1), y + chance.random() * (height - 1))
                kind = chance.random()
                if kind < 0.7:
                    panel.tap(*spot)
                elif kind < 0.8:
                    panel.down(*spot)
                    panel.move(chance.random() * 799, chance.random() * 479)
                    panel.up()
                elif kind < 0.96:
                    keys.press(chance.choice(KEYS))
                else:
                    reader.show(chance.choice([*CARDS, "0000000001"]))

        def is_held_at_cap() -> bool:
            keys.press(KEY_VOLUMEUP)
            return guest.run("tail -n 2 /run/watched").count('"volume":55') == 2

        # Chance alone may never reach it.
        wait_until(is_held_at_cap, "the volume to reach the cap")
        watched = [json.loads(line) for line in guest.run("head -n -1 /run/watched").splitlines()]
        check_equal(max(status["volume"] for status in watched), 55, "the highest volume that there ever was")
        titles = {status["track"]["title"] for status in watched if status["track"]}
        check_equal(titles - {"Cow"}, {"Rain", "Bear", "Moon"}, "all that was ever played")

    press_everything()
    kiosk.command("mute on")
    recording = guest.record()
    guest.cut_power()
    wait_until(kiosk.answers, "the player to answer", timeout=300)
    # The sound card may come later than the player.
    status = kiosk.status()
    check_equal((status["track"]["title"], status["volume"], status["muted"]), ("Rain", 40, False), "the start")
    recording.wait_for_sound()
    check(is_at_programme(), "the box to play its programme")
    press_everything()
    wait_until(is_at_programme, "the box to return to its programme", timeout=600)
    guest.record().wait_for_sound()
    check_equal(guest.run("systemctl show --value -p NRestarts tactus"), "0", "the number of crashes")


@scenario(package=True, slow=True)
def a_pcsc_card_plays_and_pauses_when_it_is_lifted(guest: Guest) -> None:
    add_music(guest, 60)
    kiosk = Kiosk(guest)
    kiosk.command("card assign 04:A2:0B:1C /srv/music/Kids/Bedtime")
    guest.run("tactus config set cards.lift_pauses on; tactus config set cards.pcsc on")
    wait_until(lambda: kiosk.status()["unattended"]["reader_problem"], "word that pcscd is not running")
    guest.run("systemctl start pcscd.socket")
    wait_until(lambda: not kiosk.status()["unattended"]["reader_problem"], "the reader to be found")
    script = guest.put(Path(__file__).parents[1] / "guest/lay_card.py", "/run/lay_card.py")

    def lay_and_lift() -> float:
        card = Job(guest, f"python3 {script} 04A20B1C")
        wait_until(lambda: title(kiosk) == "Moon", "the card to play")
        start = float(kiosk.status()["position"])
        wait_until(lambda: kiosk.status()["position"] > start + 4, "it to go on")
        card.stop()
        wait_until(lambda: title(kiosk, "paused") == "Moon", "lifting it to pause")
        return start

    lay_and_lift()
    check(lay_and_lift() > 4, "it to go on from its place")


@scenario(package=True, slow=True)
def an_alarm_waits_for_the_right_time_and_rings_with_its_tone(guest: Guest) -> None:
    kiosk = Kiosk(guest)
    # As after a night with no power: the system's clock no longer agrees with any other.
    guest.run("date -s 'tomorrow 06:59:50'; tactus alarm add 7:00 --volume 100")
    wait_until(lambda: guest.run("date +%H%M%S") > "070005", "the alarm's time to pass")
    check_equal(kiosk.status()["unattended"]["alarm"], None, "the alarm")
    check("not trusted" in guest.attempt("tactus doctor").output, "the doctor to say why")

    recording = guest.record()
    confirm_system_clock(guest)
    wait_until(lambda: kiosk.status()["source"] == "tone", "the alarm to ring", timeout=200)
    recording.wait_for_sound()
    finger = Finger(guest)
    guest.screen("ringing")
    finger.tap("alarm.stop")
    wait_until(lambda: kiosk.status()["state"] == "stopped", "it to be silent")


@scenario(package=True, slow=True, lossy_disk=True)
def time_set_by_touch_keeps_the_alarm_and_the_night_cap_through_a_power_cut(guest: Guest) -> None:
    # As on a Pi 4 with no network: the kiosk sees no hardware clock, and starts with a stale system clock.
    guest.run("""
        mkdir -p /etc/systemd/system/tactus.service.d
        printf '%s\\n' '[Service]' 'InaccessiblePaths=-/sys/class/rtc' 'ExecStartPre=+/bin/date -s 2027-03-15T18:00' \\
            >/etc/systemd/system/tactus.service.d/stale-clock.conf
        systemctl daemon-reload; systemctl restart tactus; sync""")
    kiosk, finger = Kiosk(guest), Finger(guest)

    def get_clock() -> tuple[str, str, int]:
        """Returns the source of the kiosk's time, its hour, and the volume cap."""
        clock = json.loads(kiosk.command("clock show --json"))
        return clock["source"], clock["time"].split(":")[0], kiosk.status()["volume_max"]

    kiosk.command("config set clock.night_hours 19:00-7:00")
    kiosk.command("config set clock.night_max 60")
    check_equal(get_clock(), ("estimated", "18", 100), "the clock before it is set")
    finger.see("The time is not known yet")
    finger.open_settings("box")
    finger.tap("settings.date_and_time")
    # A tap on the row below the selection advances the wheel by one hour, from 18 to 19.
    x, y, width, height = finger.see("time.hour").frame
    finger.panel.tap(x + width / 2, y + height * 0.72)
    guest.screen("date-time")
    finger.tap("save")
    wait_until(lambda: get_clock() == ("manual", "19", 60), "the set time to apply")
    check_equal(guest.run("date '+%F %H'"), "2027-03-15 19", "the system clock")
    if guest.succeeds("test -e /dev/rtc0"):
        difference = int(guest.run("echo $(($(date +%s) - $(cat /sys/class/rtc/rtc0/since_epoch)))"))
        check(abs(difference) < 10, f"the hardware clock to agree, but it is {difference} s behind")

    guest.run("systemctl restart tactus")
    wait_until(kiosk.answers, "the kiosk to answer", timeout=300)
    check_equal(get_clock(), ("manual", "19", 60), "the clock after a restart of the kiosk")
    kiosk.command("clock set 2027-03-15 19:29")
    kiosk.command("alarm add 19:30 --volume 100")
    wait_until(lambda: kiosk.status()["source"] == "tone", "the alarm to ring", timeout=200)
    # Records are written in order, so this returns after the alarm's state and the time are on the disk.
    kiosk.command("card action AA11 next")

    guest.cut_power()
    finger = Finger(guest)
    check_equal(get_clock(), ("estimated", "19", 60), "the clock after the power cut")
    wait_until(lambda: kiosk.status()["source"] == "tone", "the alarm to ring again")
    guest.record().wait_for_sound()
    finger.tap("alarm.stop")
    finger.see("The time is not known yet")
    confirm_system_clock(guest)
    wait_until(lambda: get_clock() == ("system", "18", 100), "NTP to override the estimate", timeout=200)
