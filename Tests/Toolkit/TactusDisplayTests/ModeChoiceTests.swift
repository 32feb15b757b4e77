import TactusCore
import Testing

@testable import TactusDisplay

@Suite struct ModeChoiceTests {
    /// The first is the screen's preferred one, and `!` marks the owner's.
    @Test(arguments: [
        ("3840x2160@30 1920x1200@60 1920x1080@30 1920x1080@120 1920x1080@60 1280x720@60", "1920x1080@60"),
        ("4096x2160@60 3840x2160@60 1920x1080@50 1600x1200@60", "1920x1080@50"),
        ("2560x1600@60 1920x1200@60 1920x1080@60", "1920x1200@60"),
        ("1920x1080@30 1280x720@60 1280x1024@60", "1280x720@60"),
        ("3840x2160@60 1920x1080@60 3840x2160@30!", "3840x2160@30!"),
        ("800x480@60 1920x1080@60", "800x480@60"), ("2560x1080@60 1920x1080@60", "2560x1080@60"),
        ("3840x2160@30", "3840x2160@30"),
    ])
    func theModeIsOneThatSoftwareCanFill(offered: String, expected: String) throws {
        let names = offered.split(separator: " ")
        let modes = names.map { name in
            let numbers = name.split { !$0.isNumber }.compactMap { Int($0) }
            return Mode(
                pixels: PixelSize(width: numbers[0], height: numbers[1]), refreshRate: Double(numbers[2]),
                isPreferred: name == names[0], isUserDefined: name.hasSuffix("!"))
        }
        #expect(names[try #require(Mode.choose(among: modes))] == expected)
    }
}
