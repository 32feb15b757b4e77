"""The console neither shows through nor takes keys, and comes back however the kiosk ends."""

from harness import Guest, Kiosk, check, check_equal, scenario, wait_until
from harness.background import Job
from harness.scanout import STILL, load_paused_track, wait_for_picture

RED = (170, 0, 0)


def press(guest: Guest, *chord: str) -> None:
    guest.qemu.monitor("send-key", keys=[{"type": "qcode", "data": key} for key in chord])


def paint_red(guest: Guest, console: int = 1) -> None:
    guest.run(rf"printf '\033[41m\033[2J' >/dev/tty{console}")


def wait_for_red(guest: Guest) -> None:
    wait_until(lambda: guest.screen().pixel(400, 400) == RED, "the console to show")


def count_typed(guest: Guest) -> int:
    return guest.read("/dev/vcs1").count(b"q")


def check_keys_are_kept(guest: Guest, kiosk: Kiosk) -> None:
    """The space bar shows that the key before it has been through the kernel."""
    press(guest, "q")
    press(guest, "spc")
    wait_until(lambda: kiosk.status()["state"] == "playing", "the space bar to play")
    kiosk.command("pause")
    check_equal(count_typed(guest), 0, "the number of keys that reached the console")


def check_console_is_back(guest: Guest) -> None:
    paint_red(guest)
    wait_for_red(guest)
    press(guest, "q")
    wait_until(lambda: count_typed(guest) == 1, "the console to take keys again")
    paint_red(guest)


@scenario()
def is_hidden_and_returns(guest: Guest) -> None:
    # A plain framebuffer is the harder case, since the console draws into the very same memory.
    # The clock stands still, so that nothing else can change the picture between two looks at it.
    for display, signal in (("/dev/fb0", "KILL"), ("auto", "KILL"), ("auto", "TERM")):
        kiosk = Kiosk.start(guest, f"{STILL} --clock manual --display {display}")
        load_paused_track(kiosk)
        kiosk.command("clock advance 60")
        before = wait_for_picture(guest)
        paint_red(guest)
        guest.run("echo '<0>an alarm from the kernel' >/dev/kmsg")
        check(guest.screen() == before, "console output to change no pixel")
        check_keys_are_kept(guest, kiosk)
        kiosk.stop(signal)
        check_console_is_back(guest)
        wait_until(lambda: not guest.succeeds("pgrep console-guard"), "no process to be left")


@scenario(slow=True)
def switching_releases_and_regains_the_display(guest: Guest) -> None:
    guest.run("systemctl mask --runtime getty@tty2 autovt@tty2")
    kiosk = Kiosk.start(guest, STILL)
    load_paused_track(kiosk)
    wait_for_picture(guest)
    paint_red(guest, 2)
    press(guest, "ctrl", "alt", "f2")
    wait_for_red(guest)
    press(guest, "spc")
    kiosk.command("seek 50")
    press(guest, "ctrl", "alt", "f1")
    wait_for_picture(guest)
    check_equal(kiosk.status()["state"], "paused", "the state after a key meant for the other console")
    guest.run("kill -USR1 $(cat /run/kiosk.pid)")
    kiosk.command("seek 90")
    wait_for_picture(guest)


@scenario(slow=True)
def a_user_with_no_console_still_keeps_the_keys(guest: Guest) -> None:
    """As when it is started over SSH."""
    guest.run("adduser --quiet --disabled-password --gecos '' owner; mkdir -m 777 -p /run/tactus")
    become = "setpriv --reuid owner --regid owner --groups video,input --reset-env"
    job = Job(guest, f"{become} tactus run {STILL} --socket /run/tactus/control")
    kiosk = Kiosk(guest)
    wait_until(kiosk.answers, "the kiosk to answer")
    load_paused_track(kiosk)
    wait_for_picture(guest)
    check_keys_are_kept(guest, kiosk)
    check_equal(job.stop(), 0, "its exit status")
    check_console_is_back(guest)


@scenario(slow=True)
def control_c_ends_a_kiosk_started_from_the_console(guest: Guest) -> None:
    guest.run(f"openvt -c 8 -s -- sh -c 'tactus run {STILL}; echo $? >/run/ended'")
    wait_until(Kiosk(guest).answers, "the kiosk to answer")
    wait_for_picture(guest)
    press(guest, "ctrl", "c")
    check_equal(wait_until(lambda: guest.attempt("cat /run/ended").output, "the kiosk to end"), "0", "its exit status")
