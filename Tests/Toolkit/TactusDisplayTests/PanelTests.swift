import TactusCore
import TactusDisplay
import TestSupport
import Testing

private let firstOfTheirMode = KnownPanel.all.filter { $0.id != "touch-display-2-5" }

@Suite struct PanelTests {
    private func size(
        _ pixels: (Int, Int), reported: (Double, Double) = (0, 0), touch: Size? = nil, setting: Size? = nil
    ) -> String {
        PanelSize(
            pixels: PixelSize(width: pixels.0, height: pixels.1), setting: setting,
            display: Size(width: reported.0, height: reported.1), touchDevice: touch
        ).description
    }

    @Test func theSettingComesFirst() {
        #expect(
            size((800, 480), reported: (154, 86), setting: Size(width: 108, height: 65))
                == "108×65 mm, from the setting")
    }

    @Test(
        "Every known panel is recognised, though its driver says 154×86 mm",
        arguments: firstOfTheirMode)
    func knownPanels(known: KnownPanel) {
        #expect(size((known.panel.pixels.width, known.panel.pixels.height), reported: (154, 86)).hasSuffix(known.name))
    }

    @Test func aReportTellsApartPanelsThatShareAMode() {
        #expect(size((720, 1280), reported: (62, 110)).hasSuffix("Touch Display 2, 5\""))
        #expect(size((720, 1280), reported: (90, 151)).hasSuffix("Touch Display 2, 7\""))
        #expect(size((800, 480), reported: (86, 52)) == "86×52 mm, as the display reports")
        #expect(size((1024, 600), reported: (410, 260)).hasSuffix("Waveshare 7\""))
    }

    @Test(arguments: [(0.0, 0.0), (16, 9), (160, 90), (1600, 900), (500, 500), (.nan, .infinity)])
    func implausibleReportsAreIgnored(reported: (Double, Double)) {
        #expect(size((1920, 1080), reported: reported) == "305×171 mm, assumed, at 160 pixels an inch")
        #expect(
            size((1920, 1080), reported: reported, touch: Size(width: 194, height: 344))
                == "344×194 mm, as the touch device reports")
    }

    @Test func aPlausibleDisplayComesBeforeTheTouchDevice() {
        #expect(
            size((1920, 1080), reported: (530, 300), touch: Size(width: 344, height: 194))
                == "530×300 mm, as the display reports")
    }

    @Test(arguments: [(1.0, "31", "0"), (0.5, "16", "0"), (0.001, "1", "0"), (0, "0", "4")])
    func backlight(level: Double, brightness: String, power: String) throws {
        let directory = try TemporaryDirectory()
        #expect(Backlight(in: directory.path) == nil)
        for name in ["max_brightness", "brightness", "bl_power"] {
            try directory.write("31\n".utf8, to: "10-0045/\(name)")
        }
        try #require(Backlight(in: directory.path)).set(level)
        #expect(Files.text(directory.path / "10-0045/brightness") == brightness)
        #expect(Files.text(directory.path / "10-0045/bl_power") == power)
    }
}
