import TactusDBus
import Testing

@testable import TactusNetwork

struct WiFiDeviceTests {
    /// Returns a reply to `GetManagedObjects` for a device whose active profile is `/home`.
    static func makeObjects(
        _ points: [(name: String, signal: Int, flags: Int, rsn: Int)], state: Int = 100, isOn: Bool = true,
        reason: Int = 0
    )
        -> DBusValue
    {
        var objects: [String: [String: [String: DBusValue]]] = [
            NetworkManagerNames.managerObject: [
                NetworkManagerNames.manager: ["WirelessHardwareEnabled": .bool(true), "WirelessEnabled": .bool(isOn)]
            ],
            "/active": [NetworkManagerNames.activation: ["Connection": .object("/home")]],
            "/cable": [NetworkManagerNames.device: ["State": .number(100)]],
            "/wlan0": [
                NetworkManagerNames.device: [
                    "State": .number(state), "ActiveConnection": .object("/active"), "Autoconnect": .bool(true),
                    "StateReason": .list([.number(state), .number(reason)]),
                ],
                NetworkManagerNames.wireless: ["AccessPoints": .list(points.indices.map { .object("/\($0)") })],
            ],
        ]
        for (index, point) in points.enumerated() {
            objects["/\(index)"] = [
                NetworkManagerNames.accessPoint: [
                    "Ssid": .bytes(Array(point.name.utf8)), "Strength": .number(point.signal),
                    "Flags": .number(point.flags), "RsnFlags": .number(point.rsn), "LastSeen": .number(100),
                ]
            ]
        }
        return .dictionary(objects.mapValues { .dictionary($0.mapValues(DBusValue.dictionary)) })
    }

    static func makeProfile(_ name: String, mode: String = "infrastructure") -> WiFiProfile? {
        let wifi = DBusValue.dictionary(["ssid": .bytes(Array(name.utf8)), "mode": .string(mode)])
        return WiFiProfile(object: "/\(name)", settings: .dictionary(["802-11-wireless": wifi]))
    }

    @Test func thereIsOneRowForEachNameWithTheJoinedOneFirst() throws {
        let device = try WiFiDevice(
            objects: Self.makeObjects([
                ("home", 20, 1, 0x188), ("cafe", 40, 0, 0), ("cafe", 90, 0, 0), ("", 99, 0, 0), ("\0\0", 99, 0, 0),
                ("office", 60, 1, 0x288), ("wep", 50, 1, 0), ("wpa3", 45, 1, 0x488),
            ]))
        let profiles = [Self.makeProfile("away"), Self.makeProfile("home"), Self.makeProfile("hotspot", mode: "ap")]
        let networks = device.networks(savedProfiles: profiles.compactMap { $0 })
        #expect(
            networks.map { "\($0.name) \($0.signal) \($0.security)" } == [
                "home 20 password", "cafe 90 open", "office 60 unsupported", "wep 50 unsupported", "wpa3 45 password",
                "away 0 open",
            ])
        #expect(networks.filter(\.isKnown).map(\.name) == ["home", "away"])
        #expect(networks.filter(\.isJoined).map(\.name) == ["home"])
    }

    @Test func anUnusableDeviceThrows() {
        #expect(throws: WiFiError.noRadio) { try WiFiDevice(objects: .absent) }
        #expect(throws: WiFiError.noRadio) { try WiFiDevice(objects: Self.makeObjects([], state: 10)) }
        #expect(throws: WiFiError.radioOff) { try WiFiDevice(objects: Self.makeObjects([], state: 20, isOn: false)) }
    }

    @Test(arguments: [
        (0x588, WiFiError.notFound, 50, WiFiError.authenticationFailed),
        (0x588, .wrongPassword, 50, .authenticationFailed),
        (0x488, .notFound, 50, .authenticationFailed), (0x188, .wrongPassword, 50, .wrongPassword),
        (0x588, .notFound, 150, .notFound), (0x588, .noAddress, 50, .noAddress),
    ])
    func aFailureUnderSAEIsNotBlamedOnThePassword(
        rsn: Int, error: WiFiError, startSeconds: Int, expected: WiFiError
    ) throws {
        let device = try WiFiDevice(objects: Self.makeObjects([("home", 50, 1, rsn)]))
        let network = WiFiNetwork(name: "home", signal: 50, security: .password)
        #expect(device.refineError(error, joining: network, startUptime: .seconds(startSeconds)) == expected)
    }

    @Test(arguments: [(0x488, "sae"), (0x588, "wpa-psk"), (0, "wpa-psk")])
    func aPasswordIsAlwaysUsed(rsn: Int, expected: String) throws {
        let point = try WiFiDevice(objects: Self.makeObjects([("home", 50, 0, rsn)])).accessPoints.first
        let network = WiFiNetwork(name: "home", signal: 50, security: .password)
        guard case .sections(let sections) = try WiFiProfile.settings(for: network, password: "open sesame", at: point)
        else {
            throw WiFiError.other("no sections")
        }
        #expect(sections["802-11-wireless-security"] == ["key-mgmt": .string(expected), "psk": .string("open sesame")])
        for password in [nil, "1234567", String(repeating: "x", count: 64)] {
            #expect(throws: WiFiError.invalidPassword) {
                try WiFiProfile.settings(for: network, password: password, at: point)
            }
        }
    }
}

struct JoinProgressTests {
    static func replay(_ changes: [(state: Int, reason: Int)]) throws -> [Bool] {
        var progress = JoinProgress()
        return try changes.map { try progress.update(DeviceState($0.state), reason: $0.reason) }
    }

    @Test func leavingAnotherNetworkIsNoFailure() throws {
        let changes = [(100, 0), (40, 0), (110, 60), (30, 60), (40, 0), (60, 0), (70, 0), (100, 0)]
        #expect(try Self.replay(changes) == [false, false, false, false, false, false, false, true])
    }

    @Test(arguments: [(7, WiFiError.wrongPassword), (53, .notFound), (5, .noAddress)])
    func aFailureIsNamed(reason: Int, error: WiFiError) {
        #expect(throws: error) { try Self.replay([(40, 0), (50, 0), (120, reason)]) }
    }
}
