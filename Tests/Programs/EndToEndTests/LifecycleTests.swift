import Glibc
import TactusCore
import TestSupport
import Testing

@Suite struct LifecycleTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    private func tactus(_ words: [Path]) throws -> ChildProcess.Output {
        try ChildProcess.run(Fixtures.tactus, words, environment: RunningKiosk.environment(in: directory))
    }

    @Test func terminationIsCleanAndLeavesNoWorker() throws {
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav")])
        #expect(try waitUntil { try kiosk.status["position"].double ?? 0 > 0 })
        let family = ProcessUsage.family(of: Int(kiosk.process.id))
        #expect(family.contains { $0.name == "tactus-media" })
        #expect(kiosk.stop() == .exited(0))
        #expect(family.filter { ProcessUsage(id: $0.id) != nil }.map(\.name) == [])
        #expect(!Files.exists(kiosk.socket))
        #expect(!kiosk.log.contains("crashed"))
    }

    @Test func theDemoPlaysAndJoinsTheLibrary() throws {
        // Tracks that are there already are not made again, which leaves one to wait for.
        for name in ["02 Meltwater", "03 Lanterns", "04 First Light"] {
            try directory.writeTone("state/demo/\(name).flac", seconds: 1)
        }
        let kiosk = try RunningKiosk(["--demo"], in: directory)
        #expect(try waitUntil(timeout: .seconds(300)) { try kiosk.status["position"].double ?? 0 > 0 })
        #expect(try kiosk.status["queue"]["length"].int == 4)
        #expect(try waitUntil { try kiosk.json("library", "search", "ferry")["tracks"].array?.count == 1 })
    }

    @Test func aStoppedWorkerDoesNotOutliveAKilledKiosk() throws {
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav")])
        #expect(try waitUntil { try kiosk.status["position"].double ?? 0 > 0 })
        let workers = ProcessUsage.family(of: Int(kiosk.process.id)).dropFirst().map { pid_t($0.id) }
        func someWorker(is state: String) -> Bool {
            workers.contains { Files.text("/proc/\($0)/status")?.contains("State:\t\(state)") == true }
        }
        for worker in workers { kill(worker, SIGSTOP) }
        #expect(waitUntil { someWorker(is: "T") })
        kiosk.process.send(SIGKILL)
        #expect(waitUntil { !someWorker(is: "T") })
    }

    @Test func aSecondKioskIsRefusedAndAStaleSocketIsNoObstacle() throws {
        let first = try RunningKiosk(in: directory)
        let second = try tactus(["run", "--display", "memory:800x480", "--audio", "none"])
        #expect(second.termination == .exited(1))
        #expect(second.standardError.contains("already running"))
        try first.run("status")

        first.process.send(SIGKILL)
        first.process.wait()
        #expect(Files.exists(first.socket))
        #expect(try tactus(["status"]).termination == .exited(3))
        try RunningKiosk(in: directory).run("status")
    }

    @Test func badFilesAreSkippedEachWithItsReason() throws {
        let good = try directory.writeTone("good.wav")
        let bad = [
            directory.path / "missing.flac", try directory.write([], to: "empty.mp3"),
            try directory.write(try Files.read(good).prefix(30), to: "truncated.wav"),
            try directory.write("Not music.".utf8, to: "text.ogg"),
        ]
        let kiosk = try RunningKiosk(bad + [good])
        #expect(try waitUntil { try kiosk.status["track"]["path"].string == good.description })
        #expect(try kiosk.status["state"].string == "playing")
        for path in bad { #expect(kiosk.log.contains("skipped \(path): ")) }
    }

    @Test(
        arguments: [
            (["--rotate", "45"], "0, 90, 180 or 270"), (["--display", "memory:wide"], "memory:WxH"),
            (["--display", "/dev/dri/card99"], "tactus devices"), (["--panel-mm", "0x0"], "154x86"),
            (["--set", "volume.mx=3"], "volume.max"), (["--dispaly", "auto"], "--display"),
            (["--config", "/no/such.conf"], "config defaults"), (["--clock", "fast"], "manual"),
            (["--audio", "wav:/no/such/a.wav"], "folder that you can write"),
        ] as [([Path], String)])
    func aWrongFlagNamesItsFix(flags: [Path], fix: String) throws {
        let output = try tactus(["run", "--display", "memory:800x480", "--audio", "none"] + flags)
        #expect(output.termination == .exited(2))
        #expect(output.standardError.contains(fix))
    }

    @Test func neitherRecordingNorDecodingDestroysWhatIsInTheWay() throws {
        let (song, pipe) = (try directory.writeTone("a.wav", seconds: 1), directory.path / "pipe")
        mkfifo(pipe.description, 0o600)
        let before = try [song, pipe].map { try Files.info($0) }
        #expect(
            try tactus(["run", song, "--display", "memory:800x480", "--audio", "wav:\(song)"]).termination == .exited(2)
        )
        #expect(try tactus(["decode", song, "-o", pipe]).termination == .exited(2))
        #expect(try [song, pipe].map { try Files.info($0) } == before)
    }

    @Test func aStateDirectoryThatCannotBeWrittenStillPlays() throws {
        let obstacle = try directory.write([], to: "file")
        let kiosk = try RunningKiosk([try directory.writeTone("a.wav"), "--state-dir", obstacle / "state"])
        #expect(try waitUntil { try kiosk.status["position"].double ?? 0 > 0 })
    }

    @Test func theQueuePlaceAndVolumeReturnAfterARestart() throws {
        let first = try RunningKiosk(
            [try directory.writeTone("a.wav"), try directory.writeTone("b.wav")], in: directory)
        for command in [["next"], ["pause"], ["seek", "70"], ["volume", "44"]] as [[Path]] {
            #expect(try first.attempt(command).succeeded)
        }
        first.stop()
        let second = try RunningKiosk(in: directory)
        let status = try second.status
        #expect(status["queue"] == ["index": 1, "length": 2])
        #expect(status["position"].double.map { abs($0 - 70) < 0.5 } == true)
        #expect(status["volume"].int == 44)
        #expect(status["state"].string == "paused")
    }

    @Test func aClientOfAHungKioskTimesOut() throws {
        let kiosk = try RunningKiosk()
        kiosk.process.send(SIGSTOP)
        let output = try ChildProcess.run(
            Fixtures.tactus, ["status"], environment: ["TACTUS_SOCKET": kiosk.socket, "TACTUS_TIMEOUT": "1"])
        #expect(output.termination == .exited(1))
        #expect(output.standardError.contains("does not answer"))
    }
}
