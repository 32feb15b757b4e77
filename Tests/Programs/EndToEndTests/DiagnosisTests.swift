import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct DiagnosisTests {
    private static let hasNoDevices = !["/dev/dri", "/dev/fb0", "/dev/input", "/dev/snd"].contains(where: Files.exists)

    @Test(.enabled(if: hasNoDevices, "needs a machine with no devices"))
    func doctorFailsForEachMissingDeviceWithOrWithoutAKiosk() throws {
        let kiosk = try RunningKiosk()
        for running in ["ok", "warn"] {
            let outcome = try kiosk.attempt(["doctor", "--json"])
            let checks = try #require(try JSON(parsing: outcome.bytes)["checks"].array)
            let failed = checks.filter { $0["status"].string == "fail" }
            #expect(outcome.termination == .exited(1))
            #expect(checks.first?["status"].string == running)
            #expect(Set(failed.compactMap { $0["name"].string }).isSuperset(of: ["display", "touch", "sound"]))
            #expect(failed.allSatisfy { $0["fix"].string?.isEmpty == false })
            #expect(checks.allSatisfy { $0.object?.keys.sorted() == ["detail", "fix", "name", "status"] })
            kiosk.stop()
        }
    }

    @Test func aSelfTestLeavesTheScreenWhenItsCommandIsKilled() throws {
        let kiosk = try RunningKiosk()
        let test = try ChildProcess(
            Fixtures.tactus, arguments: ["test", "display", "--seconds", "600"],
            environment: RunningKiosk.environment(in: kiosk.directory),
            output: FileDescriptor(opening: "/dev/null", flags: O_WRONLY))
        #expect(try waitUntil { try kiosk.view("test.ruler") != .null })
        #expect(try kiosk.attempt(["test", "touch"]).standardError.contains("another test"))
        test.send(SIGKILL)
        #expect(try waitUntil { try kiosk.view("test.ruler") == .null })
    }

    @Test func refusalsNameTheCause() throws {
        let kiosk = try RunningKiosk()
        let notes = try kiosk.directory.write("N: Panel\nhello\n".utf8, to: "notes.txt")
        let cases: [(words: [Path], status: Int32, cause: String)] = [
            (["calibrate"], 1, "no touch device"), (["touch", "replay", notes], 1, "line 2"),
            (["touch", "record", "--device", notes], 1, "as an input device"),
            (["test", "touch", "--seconds", "0.01"], 1, "no touch arrived"),
            (["touch", "watch", "--seconds", "nan"], 2, "above zero"),
        ]
        for (words, status, cause) in cases {
            let outcome = try kiosk.attempt(words)
            #expect(
                outcome.termination == .exited(status) && outcome.standardError.contains(cause),
                "\(words): \(outcome.standardError)")
        }
    }
}
