"""The radio directory and podcasts from the installed package, by touch. Their servers are on loopback."""

from harness import Finger, Guest, check, check_equal, put_tone, scenario, wait_until
from harness.background import Job
from harness.guest import CHECKOUT
from scenarios.radio import wait_for_port

DIRECTORY_PORT = 8002
FEED_PORT = 8003
FEED = """<rss version="2.0"><channel><title>Bedtime Stories</title>
<item><title>The Ferry</title><enclosure url="ferry.flac" type="audio/flac"/></item></channel></rss>"""


def start_feed_server(guest: Guest) -> None:
    Job(guest, f"python3 -m http.server --bind 127.0.0.1 --directory /srv/podcast {FEED_PORT}")
    wait_for_port(guest, FEED_PORT)


def open_tab(finger: Finger, name: str) -> None:
    """Goes from now playing to the library's tab `name`, which may be in the menu of the tab bar."""
    button = finger.kiosk.views().get("library")
    if not (button and button.visible):
        finger.tap("artwork")
    finger.tap("library")
    finger.see("tab.home")
    tab = finger.kiosk.views().get(f"tab.{name}")
    finger.tap(*([f"tab.{name}"] if tab and tab.visible else ["tabs.more", f"sheet.{name}"]))


@scenario(package=True, slow=True)
def a_station_is_found_and_saved_by_touch_and_follows_its_stream(guest: Guest) -> None:
    guest.put(CHECKOUT / "Tests/Programs/RadioBrowser/mock_server.py", "/opt/mock_server.py")
    Job(guest, f"python3 /opt/mock_server.py {DIRECTORY_PORT}")
    wait_for_port(guest, DIRECTORY_PORT)
    directory_url = f"http://127.0.0.1:{DIRECTORY_PORT}"
    finger = Finger(guest)
    guest.run(f"tactus config set radio.directory_url {directory_url}; tactus volume 100")

    open_tab(finger, "radio")
    finger.tap("message.command")
    finger.type("harb")
    finger.tap("menu.item.0")
    wait_until(lambda: "Harbour Jazz" in finger.kiosk.command("radio list"), "the station to be saved")
    guest.screen("directory")

    guest.run(f"""python3 -c 'import urllib.request; urllib.request.urlopen("{directory_url}/test/move")'""")
    finger.tap("back")
    recording = guest.record()
    finger.tap("item.0")
    recording.wait_for_sound(1)
    check_equal(finger.kiosk.status()["track"]["title"], "Harbour Jazz", "the title")


@scenario(package=True, slow=True)
def an_episode_resumes_by_touch_after_a_power_cut(guest: Guest) -> None:
    put_tone(guest, "/srv/podcast/ferry.flac", seconds=300)
    guest.put(FEED, "/srv/podcast/feed.xml")
    start_feed_server(guest)
    finger = Finger(guest)
    guest.run(f"tactus podcast add http://127.0.0.1:{FEED_PORT}/feed.xml; tactus volume 100; sync")

    open_tab(finger, "podcasts")
    finger.tap("item.0", "item.0")
    # The position is saved every 29 s of play.
    wait_until(lambda: finger.kiosk.status()["position"] > 65, "the episode to play for 65 s", timeout=300)
    guest.cut_power()

    start_feed_server(guest)
    finger = Finger(guest)
    open_tab(finger, "podcasts")
    recording = guest.record()
    finger.tap("item.0", "item.0")
    status = finger.kiosk.wait_for(state="playing")
    check(status["position"] > 25, f"the episode to resume after 25 s, not at {status['position']} s")
    recording.wait_for_sound(1)
