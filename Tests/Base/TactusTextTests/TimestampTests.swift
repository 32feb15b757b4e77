import TactusText
import Testing

struct TimestampTests {
    @Test(
        arguments: [
            ("1:02", 62), ("01:02.5", 62.5), ("00:01:02,500", 62.5), (" 0 : 01 : 02 , 05 ", 62.05), ("75:12.000", 4512),
            ("1:00:00", 3600), ("00:01:02:500", 62.5), ("0:01.0500000000001", 1.05), ("1:02.", 62),
        ] as [(String, Double)])
    func parsesUsualForms(text: String, expected: Double) { #expect(Timestamp.parseSeconds(text.utf8) == expected) }

    @Test(arguments: [
        "", "12", "1.5", ":02", "1:", "1::2", "-1:02", "1:2.3.4", "1:2:3:4:5", "nan:inf", "1:99999999999",
    ])
    func rejectsOtherText(text: String) { #expect(Timestamp.parseSeconds(text.utf8) == nil) }

    @Test func theThirdFieldOfLRCIsAFraction() {
        #expect(Timestamp.parseSeconds("01:02:50".utf8, maxIntegerFields: 2) == 62.5)
        #expect(Timestamp.parseSeconds("01:02:50.0".utf8, maxIntegerFields: 2) == 3770)
    }
}
