import TactusControlRoutes
import Testing

@Suite struct ArgumentParsersTests {
    @Test func parsesSeekTargets() {
        #expect(
            ["83", "1:23", "1:02:03.5", "+30", "-1:00", "50%"].map(ArgumentParsers.parseSeekTarget) == [
                .seconds(83), .seconds(83), .seconds(3723.5), .offset(30), .offset(-60), .fraction(0.5),
            ])
    }

    @Test(arguments: [
        "", "nan", "inf", "1e9", "0x10", "1:", "1:75", "1:2:3:4", "101%", "+", "--3", "99999999999999999999",
    ])
    func rejectsInvalidSeekTargets(text: String) {
        #expect(ArgumentParsers.parseSeekTarget(text) == nil)
    }

    @Test func parsesVolumes() {
        #expect(
            ["40", "40%", "+5", "-5", "900", "loud"].map(ArgumentParsers.parseVolumeCommand) == [
                .setVolume(40), .setVolume(40), .changeVolume(by: 5), .changeVolume(by: -5), .setVolume(100), nil,
            ])
    }

    @Test func parsesSleepTimes() {
        #expect(
            ["30", "90s", "1.5h"].map(ArgumentParsers.parseSleepTime) == [.seconds(1800), .seconds(90), .seconds(5400)])
        #expect(ArgumentParsers.parseSleepTime("off") == .some(nil))
        #expect(ArgumentParsers.parseSleepTime("soon") == .none)
    }
}
