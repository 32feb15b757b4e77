import TactusText
import Testing

@Suite struct TextDecoderTests {
    @Test(
        arguments: [
            [0x61, 0x3d, 0xc3, 0xa9], [0xef, 0xbb, 0xbf, 0x61, 0x3d, 0xc3, 0xa9], [0x61, 0x3d, 0xe9],
            [0xff, 0xfe, 0x61, 0, 0x3d, 0, 0xe9, 0], [0xfe, 0xff, 0, 0x61, 0, 0x3d, 0, 0xe9],
            [0xff, 0xfe, 0, 0, 0x61, 0, 0, 0, 0x3d, 0, 0, 0, 0xe9, 0, 0, 0],
        ] as [[UInt8]])
    func everyEncodingReadsTheSame(bytes: [UInt8]) {
        #expect(TextDecoder.standard.decodeFile(bytes) == "a=é")
    }

    @Test func whatIsNotUTF8IsInTheCodePage() {
        #expect(TextDecoder(codePage: "CP1251").decode([0xcc, 0xe8, 0xf0]) == "Мир")
        #expect(TextDecoder(codePage: "CP1251").decode("Björk".utf8) == "Björk")
    }

    @Test func anUndefinedByteCostsOnlyItself() {
        let letters = [UInt8](repeating: 0xe9, count: 50000)
        #expect(
            TextDecoder.standard.decode([0x81] + letters + [0x81, 0x62]) == String(repeating: "é", count: 50000) + "b")
    }

    @Test(arguments: [
        ("Björk", "bjork"), ("Bjo\u{308}rk", "bjork"), ("STRAẞE Straße", "strasse strasse"), ("Łódź Øre", "lodz ore"),
        ("Ἀθῆναι ΟΔΟΣ οδός", "αθηναι οδοσ οδοσ"), ("Ёлка Мумий", "елка мумии"), ("Đàm Vĩnh Hưng", "dam vinh hung"),
        ("İstanbul", "istanbul"), ("Don’t", "don't"), ("a\0é", "a\0e"), ("か\u{3099}\u{1112}\u{1161}\u{11AB}", "が한"),
    ])
    func caseAndAccentsAreFoldedAway(text: String, folded: String) {
        #expect(Array(text.folded.utf8) == Array(folded.utf8))
    }
}

@Suite struct CodePageTests {
    @Test func onlyNamesThatIconvKnowsAreSupported() {
        #expect(
            ["CP1251", "", "CP0", "UTF-16"].filter { TextDecoder(codePage: $0).isSupported } == ["CP1251", "UTF-16"])
    }
}
