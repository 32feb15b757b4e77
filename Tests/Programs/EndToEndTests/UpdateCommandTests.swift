import TactusCore
import TestSupport
import Testing

struct UpdateCommandTests {
    @Test(arguments: [true, false])
    func aSystemWithNoSlotsPointsToApt(isKioskRunning: Bool) throws {
        let kiosk = try RunningKiosk()
        if !isKioskRunning { kiosk.stop() }
        let status = try kiosk.json("update", "status")
        #expect(status["supported"].bool == false)
        #expect(status["version"].string == CurrentProcess.version)
        for words in [["install", "tactus.raucb"], ["rollback"], ["check"]] as [[Path]] {
            let output = try kiosk.attempt(["update"] + words)
            #expect(output.termination == .exited(1))
            #expect(output.standardError.contains("no update slots") && output.standardError.contains("apt install"))
        }
        #expect(!Files.exists(kiosk.directory.path / "state/update.json"))
    }
}
