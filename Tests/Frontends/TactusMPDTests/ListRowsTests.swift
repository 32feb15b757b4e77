import TactusCore
import Testing

@testable import TactusMPD

@Suite struct ListRowsTests {
    /// Returns the reply lines of `rows`, which must fit in a socket's buffer.
    private func lines(of rows: ListRows) throws -> [String] {
        let (ours, theirs) = try UnixSocket.pair()
        let (sender, receiver) = (
            MPDConnection(ours, timeout: .seconds(60)), MPDConnection(theirs, timeout: .seconds(60))
        )
        try rows.write(under: ["Artist", "Album"], to: sender)
        try sender.write(line: "OK")
        try sender.flush()
        var lines: [String] = []
        while lines.last != "OK" { lines.append(String(decoding: try receiver.readLine(), as: UTF8.self)) }
        return lines.dropLast()
    }

    @Test func aLargeLibraryListsEachRowOnce() throws {
        var rows = ListRows()
        rows.add([["Ab"], ["First"]])
        for index in 0..<30_000 { rows.add([["Ab", "A"], [index % 2 == 0 ? "Xy" : "X"]]) }
        rows.add([["Ä"], ["two\nlines"]])
        #expect(
            try lines(of: rows) == [
                "Artist: A", "Album: X", "Album: Xy", "Artist: Ab", "Album: First", "Album: X", "Album: Xy",
                "Artist: Ä", "Album: two lines",
            ])
    }

    @Test func theCombinationsOfOneSongAreLimited() throws {
        var rows = ListRows()
        let names = (0..<100).map(String.init)
        rows.add([names, names])
        #expect(try lines(of: rows).filter { $0.hasPrefix("Album") }.count == 256)
    }
}
