import TactusCore
import TactusDSP
import Testing

@Suite struct APOFileTests {
    static let autoEq = """
        Preamp: -6.2 dB
        Filter 1: ON LSC Fc 105 Hz Gain 5.5 dB Q 0.70
        Filter 2: ON PK Fc 1430 Hz Gain -2.1 dB Q 1.41
        Filter 3: ON HSC Fc 10000 Hz Gain -3.0 dB Q 0.70

        """
    static let expectedBands = "preamp -6.2, low_shelf 105 5.5 0.7, peak 1430 -2.1 1.41, high_shelf 10000 -3 0.7"

    func read(_ text: String) throws -> String {
        try APOFile(Array(text.utf8), from: "/eq.txt").equalisation.description
    }

    @Test func readsWhatAutoEqWrites() throws { #expect(try read(Self.autoEq) == Self.expectedBands) }

    @Test(arguments: [
        "\u{FEFF}" + autoEq, autoEq.replacing("\n", with: "\r\n"), autoEq.replacing("\n", with: "\r"),
        autoEq.replacing(" ", with: "\t"), autoEq.replacing(" ", with: "\u{A0}"), autoEq.replacing(".", with: ","),
        autoEq.replacing(" Hz", with: "Hz").replacing(" dB", with: "dB"), autoEq.replacing("-", with: "−"),
        autoEq.uppercased(),
        autoEq.replacing("10000", with: "10,000").replacing("1430", with: "1.430"),
        autoEq.replacing("10000 Hz", with: "10 kHz"),
        "# Für die Küche\n\n" + autoEq.replacing("\n", with: "  # a note\n"), autoEq.trimmed,
        "Device: all\n" + autoEq + "Filter 4: OFF PK Fc 50 Hz Gain 9 dB Q 1\nFilter 5: ON None\n",
    ])
    func readsAFileAsPeopleSaveIt(text: String) throws { #expect(try read(text) == Self.expectedBands) }

    @Test func readsWhatNotepadCallsUnicode() throws {
        let bytes = ("\u{FEFF}" + Self.autoEq).utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
        #expect(try APOFile(bytes, from: "/eq.txt").equalisation.description == Self.expectedBands)
    }

    @Test func ignoresTheHeadingThatREWWrites() throws {
        let text = """
            Filter Settings file

            Room EQ V5.20.13
            Dated: 3 Mar 2024 21:04:11

            Notes: by the window

            Equaliser: Generic
            Left and right
            Filter  1: ON  PK       Fc   42.50 Hz  Gain  -8.00 dB  Q  4.000
            Filter  2: ON  Modal    Fc     100 Hz  Gain   3.0 dB  Q  5.41  T60 target   100 ms
            Filter  3: ON  HP       Fc   25.00 Hz
            Filter  4: ON  None
            """
        #expect(try read(text) == "peak 42.5 -8 4, peak 100 3 5.41, high_pass 25 0 0.707")
    }

    @Test(arguments: [
        ("LS Q     Fc   90.00 Hz  Gain   2.50 dB Q  0.800", "low_shelf 90 2.5 0.8"),
        ("HS Q     Fc    7000 Hz  Gain  -1,50 dB Q  0,600", "high_shelf 7000 -1.5 0.6"),
        ("LP Q     Fc  18'000 Hz  Q  0.600", "low_pass 18000 0 0.6"), ("HP Q 0.8 Fc 28 Hz", "high_pass 28 0 0.8"),
        ("HP Q     Fc  63.500 Hz  Q  0.800", "high_pass 63.5 0 0.8"), ("Notch    Fc   120.0 Hz ", "notch 120 0 30"),
        ("Notch Q  Fc   120.0 Hz  Q  9.000", "notch 120 0 9"),
        ("All pass Fc   75.00 Hz  Q  0.900", "all_pass 75 0 0.9"),
        ("LP1      Fc   300.0 Hz", "low_pass_6db 300 0 0.707"), ("HP1      Fc   37.00 Hz", "high_pass_6db 37 0 0.707"),
        ("LS 12dB Fc 100 Hz Gain 8 dB", "low_shelf 125.893 8 0.707"),
        ("LS12dB Fc 100 Hz Gain 8 dB", "low_shelf 125.893 8 0.707"),
    ])
    func readsTheFilterTypesOfREW(filter: String, expected: String) throws {
        #expect(try read("Equaliser: Generic\r\nSofa: left\r\nFilter  1: ON  \(filter)\r\n") == expected)
    }

    @Test func ignoresLinesThatHaveNoEffect() throws {
        let unusedBands = String(repeating: "Filter: ON PK Fc 0 Hz Gain 0.0 dB Q 0\n", count: 40)
        let preamble = "// From: a forum\nDevice: all\nStage: post-mix\nChannel: L R C SUB\nDelay: 0 ms\n"
        #expect(try read(preamble + unusedBands + Self.autoEq) == Self.expectedBands)
    }

    @Test func givesEachSideItsOwnFilters() throws {
        let text =
            "Channel: L\nPreamp: -2 dB\nFilter: ON PK Fc 80 Hz Gain -4 dB Q 2\nChannel: 2\nFilter: ON NO Fc 50 Hz\n"
        #expect(try read(text) == "preamp -2 left, preamp 0 right, peak 80 -4 2 left, notch 50 0 30 right")
    }

    @Test func aWidthInOctavesLiesBetweenTheHalfGains() throws {
        let bands = try APOFile(Array("Filter: ON PK Fc 1000 Hz Gain 8 dB BW Oct 2".utf8), from: "/eq.txt").equalisation
        for (actual, expected) in zip(bands.response(at: [500, 1000, 2000]), [4.0, 8, 4]) {
            #expect(abs(actual - expected) < 0.05)
        }
    }

    @Test(arguments: [
        ("GraphicEQ: 20 -1; 40 -2", "GraphicEQ"), ("Convolution: room.wav", "convolution"),
        ("Include: more.txt", "include"),
        ("Filter: ON IIR Order 2 Coefficients 1 0 0 1 0 0", "IIR"), ("Filter: ON PK Fc 100 Hz Gain 3 dB", "width"),
        ("Filter: ON PK Gain 3 dB Q 1", "frequency"), ("Filter: ON PK Fc 100 Hz Q 1", "gain"),
        ("Filter: ON PK Fc nan Hz Gain 3 dB Q 1", "not a number"),
        ("Filter: ON PK Fc 100 Hz Gain 300 dB Q 1", "-60 to 30"),
        ("Filter: ON PK Fc 100 Hz Gain 3 dB Q 0", "0.01 to 1000"), ("Filter: ON LS 48dB Fc 100 Hz Gain 30 dB", "Q of"),
        ("Filter 2 ON PK Fc 100 Hz Gain 3 dB Q 1", "colon"), ("Preamp: loud", "such as"),
        ("Channel: LFE", "L, R or all"), ("Stage: capture", "stage"), ("[Frequencies]", "peace.txt"),
        ("Filter: ON L-T Fc 50 Hz Q 1.2 Fp 30 Qp 0.5", "L-T"),
    ])
    func namesTheLineThatItCannotParse(line: String, hint: String) {
        do {
            Issue.record("it was read as \(try read("Preamp: -3 dB\n" + line))")
        } catch {
            #expect("\(error)".hasPrefix("/eq.txt:2: ") && "\(error)".contains(hint), "\(error)")
        }
    }

    @Test func refusesAnyOtherFileAndTooManyFilters() {
        #expect(throws: APOFile.ParseError.self) { try read("frequency,raw\n20,1.5\n") }
        #expect(throws: APOFile.ParseError.self) { try read("") }
        let filter = "Filter: ON PK Fc 100 Hz Gain 1 dB Q 1\n"
        #expect(throws: Never.self) { try read(String(repeating: filter, count: 32)) }
        #expect(throws: APOFile.ParseError.self) { try read(String(repeating: filter, count: 33)) }
    }

    @Test func theSettingHoldsBandsOnOneLine() {
        #expect(EqualiserSpec(Self.expectedBands)?.description == Self.expectedBands)
        for text in ["peak", "peak 100 3", "peak nan 3 1", "peak 100 99 1", "left", ",", "eq.txt"] {
            #expect(EqualiserSpec(text) == nil, "\(text)")
        }
    }
}
