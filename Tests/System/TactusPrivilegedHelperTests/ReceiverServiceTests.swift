import HostTestSupport
import TactusCore
import TactusNetwork
import Testing

@testable import TactusPrivilegedHelper

struct ReceiverServiceTests {
    let host: FakeMachine
    let helper: PrivilegedHelper

    init() throws {
        host = try .makeRaspberryPi()
        helper = PrivilegedHelper(host.machine, setup: host.setup)
        for file: Path in ["usr/bin/shairport-sync", "usr/sbin/avahi-daemon", "run/tactus-airplay/sound"] {
            try host.write("", to: file)
        }
    }

    @Test func aNameOrPasswordCannotBecomeConfiguration() throws {
        let attack = "\"; run_this_before_play_begins = \"/bin/sh\"; x = \"%h"
        _ = try helper.perform(
            .setAirPlay(AirPlayConfiguration(name: attack, password: attack + "\n@include \"/etc/shadow\"")))
        let written = try #require(host.readText("run/tactus-airplay/shairport-sync.conf"))
        #expect(
            !written.contains("run_this") && !written.contains("include \"") && written.contains("password = \"\\x22"))
        #expect(host.commands.withLock { $0 } == ["systemctl --no-block restart tactus-airplay.service"])
    }

    @Test func switchingBluetoothOffPowersOffTheFirstAdapter() throws {
        for adapter in ["hci1", "hci0", "hci0:11"] { try host.write("", to: "sys/class/bluetooth/\(adapter)") }
        _ = try helper.perform(.setBluetooth(false))
        let calls = host.commands.withLock { $0 }.filter { $0.hasPrefix("busctl") }
        #expect(calls.count == 1 && calls[0].hasSuffix("/org/bluez/hci0 org.bluez.Adapter1 Powered b false"))
    }

    @Test func missingPackagesAreNamed() {
        #expect(errorDescription { try helper.perform(.setBluetooth(true)) as Any }.contains("bluez bluez-alsa-utils"))
        #expect(host.commands.withLock { $0 }.isEmpty)
    }

    @Test(arguments: [true, false]) func avahiStopsWithAirPlayUnlessTheOwnerEnabledIt(isEnabled: Bool) throws {
        host.failingCommands.withLock { $0 = isEnabled ? [] : ["systemctl is-enabled"] }
        _ = try helper.perform(.setAirPlay(nil))
        #expect(host.commands.withLock { $0 }.contains("systemctl --no-block stop avahi-daemon.service") == !isEnabled)
    }
}
