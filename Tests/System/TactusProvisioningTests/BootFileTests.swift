import HostTestSupport
import Synchronization
import TactusCore
import TactusNetwork
import TestSupport
import Testing

@testable import TactusProvisioning

struct BootFileTests {
    final class FakeWiFi: WiFiBackend {
        let error = Mutex<WiFiError?>(nil)
        let calls = Mutex<[String]>([])
        let country: String? = nil

        func listNetworks(rescan: Bool) -> [WiFiNetwork] {
            [WiFiNetwork(name: "Anna's", signal: 70, security: .password)]
        }
        func forget(_ network: WiFiNetwork) {}
        func save(_ network: WiFiNetwork, password: String?) { record("save", network, password) }

        func join(_ network: WiFiNetwork, password: String?) throws {
            if let error = error.withLock({ $0 }) { throw error }
            record("join", network, password)
        }

        func record(_ verb: String, _ network: WiFiNetwork, _ password: String?) {
            calls.withLock {
                $0.append("\(verb) \(network.name)|\(password ?? "")\(network.isHidden ? "|hidden" : "")")
            }
        }
    }

    static let name: Path = "boot/firmware/tactus.txt"
    let host: FakeMachine
    let wifi = FakeWiFi()

    init() throws { host = try .makeRaspberryPi() }

    var text: String { host.readText(Self.name) ?? "" }
    var calls: [String] { wifi.calls.withLock { $0 } }

    @discardableResult
    func boot(with text: String? = nil) throws -> Bool {
        if let text { try host.write(text, to: Self.name) }
        return try BootFileApplier(host.machine, setup: host.setup, wifi: wifi).run()
    }

    @Test(arguments: [
        ("wifi_password = a #b=\"c\" d:e ", "a #b=\"c\" d:e"), ("WiFi Password: “ spaces ”", " spaces "),
        ("Wi-Fi-password='\"quoted\"'", "\"quoted\""), ("wifi_password = it’s—so", "it's--so"),
    ])
    func aPasswordIsReadAsItWasTyped(line: String, expected: String) throws {
        #expect(try BootFile(Array(line.utf8))[.wifiPassword] == expected)
    }

    @Test func editorsEncodingsReadAlike() throws {
        let text = "wifi_name = Küche\r\npanel = pi-7 # ours\r\n"
        let files: [[UInt8]] = [
            Array("\u{feff}\(text)".utf8), Array(text.replacing("\r\n", with: "\r").utf8),
            text.unicodeScalars.map { UInt8($0.value) },
            "\u{feff}\(text)".utf16.flatMap { [UInt8($0 & 0xff), UInt8($0 >> 8)] },
        ]
        for file in try files.map(BootFile.init) { #expect(file[.wifiName] == "Küche" && file[.panel] == "pi-7") }
    }

    @Test func theTemplateAsksForNothingAndNamesEveryKeyAndProfile() throws {
        let template = try #require(Files.text(Fixtures.checkout / "Board/root/usr/share/tactus/tactus.txt"))
        #expect(try !boot(with: template) && text == template)
        let words = template.split { $0.isWhitespace || $0 == "," }.map {
            String($0.hasSuffix(".") ? $0.dropLast() : $0)
        }
        let names =
            try host.setup.profiles().filter { $0.kind != .boot }.map(\.name) + BootFile.Key.allCases.map(\.rawValue)
        #expect(names.filter { !words.contains($0) } == [])
    }

    @Test func eachLineIsAppliedOnce() throws {
        #expect(
            try boot(
                with: "panel=PI-7\ndac=pi-7\nlanguage=de\nwifi_country=jp\nwifi_name=anna’s\nwifi_password=open sesame")
        )
        #expect(calls == ["join Anna's|open sesame"] && !text.contains("sesame"))
        #expect(text.hasPrefix("#> Done: PI-7\npanel =\n#> Problem: 'pi-7' is not one of: allo-boss"))
        #expect(host.commands.withLock { $0.contains { $0.hasSuffix("ui.language de") } })
        #expect(WiFiCountry(host.machine).current == "JP")

        let before = text
        let other = try host.setup.profile(named: "hdmi")
        _ = try host.setup.apply(host.setup.changes(applying: [other]))
        #expect(try !boot() && host.setup.isApplied(other) && text == before && calls.count == 1)
        #expect(try !boot(with: "panel = hdmi"))
    }

    @Test(arguments: [
        (WiFiError.notFound, true, false), (.radioOff, true, false), (.wrongPassword, false, false),
        (.noNetworkManager, false, true), (.authenticationFailed, true, false),
    ])
    func thePasswordStaysOnlyWhileItIsStillNeeded(error: WiFiError, isStored: Bool, keepsPassword: Bool) throws {
        wifi.error.withLock { $0 = error }
        try boot(with: "wifi_name = Attic\nwifi_password = open sesame\nwifi_hidden = Yes")
        #expect(calls == (isStored ? ["save Attic|open sesame|hidden"] : []))
        #expect(text.contains("sesame") == keepsPassword && text.contains(error.message.description))
    }

    @Test func aMisspeltKeyDefersJoining() throws {
        try boot(with: "wifi_name = Attic\nwifi_pasword = open sesame")
        let annotatedText = text
        try boot()
        #expect(calls.isEmpty && text == annotatedText && annotatedText.contains("must be KEY = VALUE"))
        try boot(with: annotatedText.replacing("pasword", with: "password"))
        #expect(calls == ["join Attic|open sesame"] && !text.contains("Problem"))
    }

    @Test func richTextIsNamedBesideTheFileAndASecondExtensionIsRead() throws {
        try host.write("panel = pi-7", to: Self.name.appending(suffix: ".txt"))
        #expect(try boot(with: #"{\rtf1\ansi panel = hdmi}"#))
        #expect(host.readText("boot/firmware/tactus-problems.txt")?.contains("Make Plain Text") == true)
        try boot(with: "")
        #expect(host.readText("boot/firmware/tactus-problems.txt") == nil)
    }
}
