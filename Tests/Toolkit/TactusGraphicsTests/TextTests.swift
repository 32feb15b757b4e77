import TactusCore
import TactusGraphics
import Testing

@Suite struct TextTests {
    let rasterizer = Rasterizer(pixelsPerPoint: Size(width: 1, height: 1))
    let font = Font(size: 20)

    private func block(_ text: String, width: Double = .infinity, lines: Int = 1) -> TextBlock {
        rasterizer.text(TextRequest(text, font: font, width: width, lineLimit: lines))
    }

    /// How much ink each column holds.
    private func ink(_ block: TextBlock) -> [Double] {
        let size = block.inkBounds.size
        let picture = Snapshot(
            of: Surface(painting: [Layer(.white, through: block.mask, in: PixelRect(size: size))], size: size))
        return (0..<size.width).map { x in (0..<size.height).reduce(0) { $0 + picture[x, $1].red } }
    }

    @Test(arguments: ["Evening Ferry", "Северный квартет", "夜の図書館", "ليلة القمر", "לילה טוב"])
    func everyScriptFindsAFontAndTheSameLineHeight(text: String) {
        #expect(block(text).missingGlyphCount == 0)
        #expect(block(text).size.height == font.lineHeight)
        #expect(ink(block(text)).total > 100)
    }

    @Test func arabicLettersJoin() {
        let columns = ink(block("ببببب")).drop { $0 == 0 }.reversed().drop { $0 == 0 }
        #expect(columns.count > 20 && columns.allSatisfy { $0 > 0 })
    }

    @Test func hebrewRunsFromRightToLeft() {
        // The heavy letters come first, so they must be drawn on the right.
        let columns = ink(block("םםם      י"))
        let half = columns.count / 2
        let (left, right) = (columns.prefix(half).total, columns.suffix(half).total)
        #expect(right > left * 3)
    }

    @Test func markupIsJustText() {
        #expect(block("<b>x</b> &amp;").size.width > 2 * block("x &").size.width)
    }

    @Test func longTextWrapsAndThenEndsInAnEllipsis() {
        let text = "Concerto for Two Violins in D minor"
        #expect(block(text, width: 200, lines: 3).lineCount == 2 && !block(text, width: 200, lines: 3).isTruncated)
        for cut in [block(text, width: 200), block(String(repeating: "W", count: 90), width: 200, lines: 2)] {
            #expect(cut.isTruncated && cut.size.width <= 200)
        }
    }

    @Test func lineBreaksNULsAndHugeTagsStayOnOneBoundedLine() {
        #expect(block("one\r\ntwo\u{2028}three").lineCount == 1)
        #expect(block("a\0 and the rest").size.width > block("a and the rest").size.width)
        #expect(block(String(repeating: "x", count: 1_000_000), width: 300).size.width <= 300)
        #expect(block("e" + String(repeating: "\u{301}", count: 500)).mask.size.height <= 52)
    }

    @Test func tabularDigitsAreAllOneWidth() {
        let tabular = Font(size: 20, hasTabularDigits: true)
        let widths = (0...9).map { rasterizer.text(TextRequest("\($0)", font: tabular)).size.width }
        #expect(widths.allSatisfy { abs($0 - widths[0]) < 0.02 })
        #expect(block("1").size.width < block("0").size.width - 1)
    }

    @Test func narrowPixelsStretchTheInkButNotTheLayout() {
        let stretched = Rasterizer(pixelsPerPoint: Size(width: 1.5, height: 1)).text(TextRequest("Harbour", font: font))
        #expect(abs(stretched.size.width - block("Harbour").size.width) < 0.01)
        let ratio = ink(stretched).total / ink(block("Harbour")).total
        #expect((1.45...1.55).contains(ratio))
    }

    @Test(arguments: ["II. Largo", "II. Largo, and then far more words than the rest of the line can hold"])
    func aStartThatIsSharedGivesWayToThePartThatDiffers(ending: String) {
        let start = "Symphony No. 9 in E minor, Op. 95: "
        func mask(_ ending: String, dispensable: Int) -> Surface {
            var request = TextRequest(start + ending, font: font, width: 180)
            request.dispensableStart = dispensable
            return rasterizer.text(request).mask
        }
        #expect(mask(ending, dispensable: 0).hasSamePixels(as: mask("I" + ending, dispensable: 0)))
        #expect(!mask(ending, dispensable: start.count).hasSamePixels(as: mask("I" + ending, dispensable: start.count)))
    }
}

extension Collection<Double> {
    fileprivate var total: Double { reduce(0, +) }
}
