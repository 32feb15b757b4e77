import TactusCore
import TactusMedia
import TactusWorkerProtocol
import TestSupport
import Testing

@testable import TactusAudioEngine

@Suite struct OutputTests {
    let directory: TemporaryDirectory

    init() throws { directory = try TemporaryDirectory() }

    /// libasound's `file` plug-in takes the real calls that a card would.
    @Test func alsaGetsPackedAndRoutedSamples() throws {
        let raw = directory.path / "out.raw"
        do {
            let sink = try ALSASink(name: "file:FILE=\(raw),FORMAT=raw")
            let format = AudioFormat(rate: 44100, channels: 1, sample: .s24Packed)
            #expect(sink.support.streamFormats.contains(format.streamFormat))
            #expect(try sink.configure(format, bufferFrames: 4000) >= 2000)
            #expect(try sink.level().availableFrames >= 2000)
            try sink.write([0x0102_0300, 0x0405_0600], frames: 2)
            try sink.start()
            try sink.stop()
        }
        #expect(try Files.read(raw) == [3, 2, 1, 3, 2, 1, 6, 5, 4, 6, 5, 4])
    }

    @Test func exportJoinsFilesAndLeavesNothingBehindOnFailure() throws {
        let files = try [Wave.counting(seconds: 1), .counting(from: 8001, seconds: 1)].enumerated()
            .map { try directory.write($1.bytes, to: "\($0).wav") }
        let output = directory.path / "out.wav"
        try WAVExport.run(files: files, to: output, start: 0.5, worker: Fixtures.mediaWorker) { _, _ in }
        #expect(try Wave(reading: output).samples == Array(4001...16000))

        let empty = try directory.write([], to: "empty.wav")
        #expect {
            try WAVExport.run(files: files + [empty], to: output, worker: Fixtures.mediaWorker) { _, _ in }
        } throws: {
            "\($0)" == "\(empty): the file is empty"
        }
        #expect(try Wave(reading: output).samples.count == 12000)
        #expect(try Files.list(directory.path) == ["0.wav", "1.wav", "empty.wav", "out.wav"])
    }
}
