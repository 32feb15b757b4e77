import TactusCommandLine
import TactusCore
import TactusHost
import TactusNetwork
import TactusPrivilegedHelper

/// The `wifi` commands, which call NetworkManager directly and need no kiosk.
enum WiFiCommands {
    private static let hidden = Option("--hidden", help: "The network does not show its name")
    private static let wifi = NetworkManager()

    static let all: [CommandSpec] = [
        CommandSpec(
            "wifi list", summary: "List the Wi-Fi networks that are in range or known", options: [.json],
            examples: ["wifi list"], run: list),
        CommandSpec(
            "wifi status", summary: "Say which Wi-Fi network the device is on", options: [.json],
            examples: ["wifi status"],
            run: status),
        CommandSpec(
            "wifi join", "NAME", summary: "Join a Wi-Fi network, and remember it (needs sudo)",
            details: "It asks for the password, or reads it from standard input. Give an empty one for a hidden "
                + "network that is open, or to use the password that a known network has.",
            options: [hidden], examples: ["wifi join 'Home network'", "wifi join Attic --hidden"], run: join),
        CommandSpec(
            "wifi forget", "NAME", summary: "Forget a Wi-Fi network and its password (needs sudo)",
            examples: ["wifi forget 'Home network'"], run: forget),
        CommandSpec(
            "wifi country", "[CODE]", summary: "Show the country for Wi-Fi, or set it and switch Wi-Fi on (needs sudo)",
            options: [.json], examples: ["wifi country", "wifi country DE"], run: country),
        CommandSpec(
            "wifi monitor", summary: "Rejoin a known network that NetworkManager has given up on (systemd runs this)",
            examples: ["wifi monitor"]
        ) { _ in
            PrivilegedHelperClient.protectProcess()
            WiFiMonitor.run()
        },
    ]

    private static func list(_ call: Invocation) throws {
        let networks = try wifi.listNetworks(rescan: true)
        call.report(["networks": networks.map(json)]) { _ in
            let rows = networks.map {
                [
                    $0.name, $0.signal > 0 ? "\($0.signal)%" : "out of range", $0.security.rawValue,
                    $0.isJoined ? "joined" : $0.isKnown ? "known" : "",
                ]
            }
            return rows.isEmpty ? ["No network is in range."] : Terminal.columns(rows)
        }
    }

    private static func status(_ call: Invocation) throws {
        let joined = try wifi.listNetworks(rescan: false).first(where: \.isJoined)
        let addresses = NetworkAddress.current.addresses
        let country = wifi.country
        call.report(["network": joined.map(json), "addresses": addresses, "country": country]) { _ in
            Terminal.columns([
                ["Network", joined.map { "\($0.name) (\($0.signal)%)" } ?? "none"],
                ["Address", addresses.isEmpty ? "none" : addresses.joined(separator: ", ")],
                ["Country", country ?? "not set"],
            ])
        }
    }

    private static func join(_ call: Invocation) throws {
        func password() -> String? {
            Terminal.readPassword().flatMap { $0.isEmpty ? nil : String(decoding: $0, as: UTF8.self) }
        }
        let name = call.texts[0]
        let listed = try find(name, rescan: false) ?? (call.has(hidden) ? nil : find(name, rescan: true))
        if call.has(hidden) {
            let password = password()
            var network = WiFiNetwork(hidden: name, hasPassword: password != nil)
            if password == nil, let listed, listed.isKnown { network.security = listed.security }
            try wifi.join(network, password: password)
        } else {
            guard let listed else { throw WiFiError.notFound }
            try wifi.join(listed, password: listed.security == .password ? password() : nil)
        }
        CurrentProcess.printLine("Joined \(name.printable).")
    }

    private static func forget(_ call: Invocation) throws {
        guard let network = try find(call.texts[0], rescan: false), network.isKnown else {
            throw TactusError("no known network is named '\(call.texts[0])'", advice: "See 'tactus wifi list'.")
        }
        try wifi.forget(network)
    }

    private static func country(_ call: Invocation) throws {
        if let code = call.texts.first {
            if PrivilegedHelperClient.isAvailable {
                try PrivilegedHelperClient.perform(.setCountry(code))
            } else {
                try WiFiCountry().set(code)
            }
        }
        let country = wifi.country
        call.report(["country": country]) { _ in [country ?? "No country is set."] }
    }

    private static func find(_ name: String, rescan: Bool) throws -> WiFiNetwork? {
        try wifi.listNetworks(rescan: rescan).first { $0.name == name }
    }

    private static func json(_ network: WiFiNetwork) -> JSON {
        [
            "name": network.name, "signal": network.signal, "security": network.security.rawValue,
            "known": network.isKnown, "joined": network.isJoined, "hidden": network.isHidden,
        ]
    }
}
