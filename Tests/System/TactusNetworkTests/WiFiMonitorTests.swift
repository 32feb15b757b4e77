import TactusDBus
import Testing

@testable import TactusNetwork

struct WiFiMonitorTests {
    var monitor = WiFiMonitor()
    var seconds = 0
    var profiles = ["away", "home"].compactMap { WiFiDeviceTests.makeProfile($0) }

    /// Polls for `duration` seconds, and returns each activation as "SECONDS NAME".
    mutating func poll(for duration: Int, state: Int = 30, reason: Int = 7, inRange: [String] = ["home"]) throws
        -> [String]
    {
        let device = try WiFiDevice(
            objects: WiFiDeviceTests.makeObjects(inRange.map { ($0, 50, 1, 0x188) }, state: state, reason: reason))
        var activations: [String] = []
        for _ in 0..<duration / 10 {
            let profile = monitor.selectProfile(device: device, uptime: .seconds(seconds)) { [profiles] in profiles }
            if let profile { activations.append("\(seconds) \(profile.network.name)") }
            seconds += 10
        }
        return activations
    }

    @Test mutating func retriesBackOffToALimitAndResetOnceConnected() throws {
        #expect(try poll(for: 450) == [10, 40, 90, 180, 310, 440].map { "\($0) home" })
        #expect(try poll(for: 50, state: 100).isEmpty)
        #expect(try poll(for: 20) == ["510 home"])
    }

    @Test mutating func knownNetworksInRangeAreTriedInRotation() throws {
        #expect(try poll(for: 100, inRange: ["home", "cafe", "away"]) == ["10 away", "40 home", "90 away"])
    }

    @Test(arguments: [(20, 0), (50, 0), (100, 0), (30, 39)])
    mutating func aBusyOrManuallyDisconnectedDeviceIsNotActivated(state: Int, reason: Int) throws {
        #expect(try poll(for: 300, state: state, reason: reason).isEmpty)
    }

    @Test(arguments: [true, false])
    mutating func aHiddenNetworkIsTriedUnlessItsAutoconnectIsOff(autoconnect: Bool) throws {
        let settings = DBusValue.dictionary([
            "802-11-wireless": .dictionary(["ssid": .bytes(Array("attic".utf8)), "hidden": .bool(true)]),
            "connection": .dictionary(["autoconnect": .bool(autoconnect)]),
        ])
        profiles.append(try #require(WiFiProfile(object: "/attic", settings: settings)))
        #expect(try poll(for: 20, inRange: []) == (autoconnect ? ["10 attic"] : []))
    }
}
