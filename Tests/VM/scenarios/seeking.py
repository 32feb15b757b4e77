"""The whole path at once: a finger on a touch panel moves what is on the display and what the sound card plays."""

from harness import RATE, Guest, Hardware, Kiosk, Touchscreen, check, counting_wav, scenario, wait_until

SECONDS = 120


def drag_across_the_time_label(guest: Guest, kiosk: Kiosk) -> None:
    kiosk.command("volume 100")
    kiosk.command("config set ui.auto_hide off")
    panel = Touchscreen(guest)
    panel.wait_until_opened()
    recording = guest.record()
    kiosk.command("play " + guest.put(counting_wav(SECONDS), "/srv/count.wav"))
    wait_until(recording.counted_runs, "the file to play bit for bit")
    scrubber = kiosk.view("scrubber")
    check(not kiosk.view("scrubber.slider").visible, "a label, and no slider, at rest")

    panel.down(*scrubber.point(across=0.3))
    for step in range(4, 9):
        panel.move(*scrubber.point(across=step / 10))
    wait_until(lambda: abs((kiosk.view("scrubber.slider").value or 0) - 0.8) < 0.01, "the slider to follow the finger")

    def shows_slider() -> bool:
        screen = guest.screen("dragging")
        is_lit = [min(screen.pixel(*scrubber.point(across=step / 20))) > 200 for step in range(1, 20)]
        return all(is_lit[:15]) and not any(is_lit[16:])

    wait_until(shows_slider, "the display to show the slider, filled as far as the finger")

    # However slow the emulator is, playback must still be far from the target when the finger lifts.
    kiosk.command("seek 0")
    wait_until(lambda: kiosk.status()["position"] < 30, "playback to return to the start")
    recording = guest.record()
    panel.up()
    landing = wait_until(lambda: [run for run in recording.counted_runs() if run.start > 70 * RATE], "a jump")[0]
    pixel = SECONDS / scrubber.frame[2]
    error = landing.start / RATE - 0.8 * SECONDS
    check(abs(error) < pixel + 0.1, f"sound to go on within a pixel of the finger, not {error:.2f} s from it")
    wait_until(lambda: not kiosk.view("scrubber.slider").visible, "the label to return")


@scenario()
def a_drag_seeks(guest: Guest) -> None:
    kiosk = Kiosk.start(guest)
    drag_across_the_time_label(guest, kiosk)
    check(kiosk.stop() == 0, "SIGTERM to end the kiosk cleanly")
    # The kernel ends the workers when the kiosk has gone, so they outlast it by a moment.
    wait_until(lambda: not guest.succeeds("pidof tactus-media"), "no worker to be left")


@scenario(Hardware(architecture="arm64"), slow=True, package=True)
def the_arm64_package_shows_feels_and_plays(guest: Guest) -> None:
    drag_across_the_time_label(guest, Kiosk(guest))
