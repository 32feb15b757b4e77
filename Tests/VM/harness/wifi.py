"""Wi-Fi between two simulated radios. The guest keeps one, and the other is a router in a namespace of its own."""

from typing import Literal

from harness.checks import wait_until
from harness.guest import Guest

IN_ROUTER = "ip netns exec router"
ADDRESSES = "192.0.2."


class AccessPoint:
    def __init__(self, guest: Guest) -> None:
        """Makes the radios and starts NetworkManager. Do it again after a restart."""
        self.guest = guest
        guest.run(f"""
            modprobe mac80211_hwsim radios=2
            udevadm settle
            ip netns add router
            iw phy "$(cat /sys/class/net/wlan1/phy80211/name)" set netns name router
            {IN_ROUTER} ip address add {ADDRESSES}1/24 dev wlan1
            {IN_ROUTER} dnsmasq --conf-file=/dev/null --port=0 --no-ping --leasefile-ro --pid-file \
                --dhcp-authoritative --dhcp-range={ADDRESSES}10,{ADDRESSES}99
            systemctl start NetworkManager""")

    def start(
        self, name: str, password: str | None, kind: Literal["wpa2", "wpa3"] = "wpa2", hidden: bool = False
    ) -> None:
        """Offers this network, in place of any other."""
        self.stop()
        lines = ["interface=wlan1", "hw_mode=g", "channel=1", f"ssid2={name.encode().hex()}"]
        lines.append(f"ignore_broadcast_ssid={int(hidden)}")
        if password:
            lines += ["wpa=2", "rsn_pairwise=CCMP", f"wpa_passphrase={password}"]
            lines += ["wpa_key_mgmt=SAE", "ieee80211w=2"] if kind == "wpa3" else ["wpa_key_mgmt=WPA-PSK"]
        self.guest.put("\n".join(lines) + "\n", "/run/router.conf")
        self.guest.run(f"{IN_ROUTER} hostapd -B -P /run/router.pid /run/router.conf")

    def stop(self) -> None:
        self.guest.run("test ! -e /run/router.pid || kill $(cat /run/router.pid)")
        wait_until(lambda: self.guest.succeeds("test ! -e /run/router.pid"), "the router to stop")

    def has_guest(self) -> bool:
        """Whether the guest is on the network, as the router and the guest's kernel see it."""
        return self.guest.succeeds(f"""
            {IN_ROUTER} iw dev wlan1 station dump | grep 'authorized:.*yes'
            ip -4 address show wlan0 | grep -F {ADDRESSES}""")
