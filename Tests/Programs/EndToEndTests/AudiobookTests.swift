import TactusCore
import TestSupport
import Testing

@Suite struct AudiobookTests {
    let directory: TemporaryDirectory
    let song: Path

    init() throws {
        directory = try TemporaryDirectory()
        song = try directory.writeTone("song.wav")
        for part in 1...3 { try directory.writeTone("usb/Audiobooks/Tale/\(part).wav") }
    }

    /// Leaves the book 70 s into its second part.
    private func listenAndMoveOn() throws -> RunningKiosk {
        let kiosk = try RunningKiosk([directory.path / "usb"], in: directory)
        try kiosk.run("play", directory.path / "usb/Audiobooks/Tale")
        try kiosk.run("next")
        try kiosk.run("seek", "70")
        try kiosk.run("pause")
        try kiosk.run("play", song)
        return kiosk
    }

    private func expectThePlace(in kiosk: RunningKiosk) throws {
        let status = try kiosk.status
        #expect(status["track"]["path"].string?.hasSuffix("Tale/2.wav") == true)
        #expect(status["position"].double ?? 0 >= 69)
    }

    @Test func aBookKeepsItsPlaceUnderAnotherMountPath() throws {
        try listenAndMoveOn().stop()
        try Files.move(directory.path / "usb", to: directory.path / "elsewhere")
        let kiosk = try RunningKiosk([directory.path / "elsewhere"], in: directory)
        try kiosk.run("play", directory.path / "elsewhere/Audiobooks/Tale")
        try expectThePlace(in: kiosk)
    }

    @Test func aQueuedBookIsTakenUpWhereItWasLeft() throws {
        let kiosk = try listenAndMoveOn()
        try kiosk.run("queue", "add", directory.path / "usb/Audiobooks/Tale")
        try kiosk.run("next")
        try expectThePlace(in: kiosk)
    }
}
