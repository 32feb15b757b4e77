import TactusKiosk

struct Exhibit {
    let title: String
    let picture: Surface
    let paragraphs: [String]
}

extension Exhibit {
    /// The pictures are drawn here, so that the example needs no files. A real guide would use `Surface(png:)`.
    static func samples() -> [Exhibit] {
        let studies: [(title: String, sky: UInt32, horizon: UInt32, sunHeight: Double)] = [
            ("First light", 0x2B3A67, 0xF2A65A, 44), ("Morning", 0x6CA6D9, 0xF7E8C9, 28),
            ("Noon", 0x2F80D0, 0xBFE3F7, 12),
            ("Haze", 0x9AA5AE, 0xE8DFCE, 22), ("Evening", 0x53368C, 0xF26B4E, 38),
            ("Afterglow", 0x1E1B3F, 0xB8456B, 50),
            ("Moonrise", 0x070B1F, 0x27406B, 30),
        ]
        return studies.map { study in
            let picture = Surface(size: PixelSize(width: 600, height: 400), extent: Size(width: 90, height: 60)) {
                pen in
                let sky = [Color(hex: study.sky), Color(hex: study.horizon)]
                pen.fill(
                    .lines((0, 0), (90, 0), (90, 60), (0, 60)), with: .linear(sky, from: .zero, to: Point(x: 0, y: 48)))
                pen.fill(.circle(x: 58, y: study.sunHeight, radius: 7), with: .color(Color(hex: 0xFFF4D6)))
                let hills = Outline.lines((0, 60), (0, 42), (22, 33), (47, 49), (70, 43), (90, 50), (90, 60))
                pen.fill(hills, with: .color(sky[0].mixed(with: .black, by: 0.6)))
            }
            return Exhibit(title: study.title, picture: picture, paragraphs: notes)
        }
    }

    private static let notes = [
        "This is one of seven studies of the same ridge. The land is the same in each, and only the light changes.",
        "The sky is a single gradient between two colours. The hills take the upper colour and darken it, which is why "
            + "they seem to belong to the hour.",
        "Compare the height of the disc from one study to the next. It is the only shape that moves.",
        "Swipe the picture to the right, or touch the arrow, to return to the list.",
    ]
}
